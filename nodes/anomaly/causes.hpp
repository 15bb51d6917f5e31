#pragma once

#include <array>
#include <string_view>

namespace foreflow {

struct Cause {
  std::string_view name;
  std::string_view words;
  bool is_a_wait = false;  ///< Any piece of it may look like a rest in the cycle.
};

/// In a stream, a cause is its place here, from 1.
inline constexpr auto causes = std::to_array<Cause>({
    {"spike", "far from what was expected"},
    {"level", "unusually high or low"},
    {"spread", "the spread has changed"},
    {"shape", "a shape not seen before"},
    {"stuck", "stuck at one value", true},
    {"stopped", "its cycle has stopped", true},
});

}  // namespace foreflow
