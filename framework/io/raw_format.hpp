#pragma once

#include "framework/io/encoding.hpp"
#include "framework/node/parameter.hpp"

namespace foreflow::io {

/// The `format` parameter of the nodes that carry bare samples.
class RawFormat {
 public:
  explicit RawFormat(Node* owner)
      : choice_(owner, "format",
                "Little-endian samples, with the channels of a frame side by side.",
                {"f64", "f32", "s16", "s24", "s32"}) {}
  Encoding operator*() const { return encoding_named(*choice_); }
  [[nodiscard]] bool given() const { return choice_.given(); }

 private:
  Choice choice_;
};

inline constexpr Rules rate_rules{.min = 1e-9, .max = 1e9};
inline constexpr Rules channel_rules{.preset = "1", .min = 1, .max = 65536};

}  // namespace foreflow::io
