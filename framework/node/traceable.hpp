#pragma once

#include <cstddef>
#include <optional>

#include "framework/node/port.hpp"

namespace foreflow {

/// Says that an output channel repeats an input channel, up to a gain and an offset.
struct Copy {
  const Input* input = nullptr;
  std::size_t channel = 0;
  std::size_t delay = 0;
};

/// Says that `prediction`, or else `scored`, predicts what `target` was `lag` frames ago.
struct Claim {
  const Input* target = nullptr;
  const Output* prediction = nullptr;
  const Input* scored = nullptr;
  std::size_t lag = 0;
};

/// All that the search for leaked targets asks of a node. Where a node says nothing, each output
/// is taken to depend on every channel of every input.
class Traceable {
 public:
  Traceable() = default;
  Traceable(const Traceable&) = delete;
  Traceable& operator=(const Traceable&) = delete;
  virtual ~Traceable() = default;

  [[nodiscard]] virtual std::optional<Copy> copy_of(std::size_t /*channel of out*/) const {
    return std::nullopt;
  }
  [[nodiscard]] virtual std::optional<Claim> claim() const { return std::nullopt; }
  /// True if channel c of an output depends only on channel c of each equally wide input.
  [[nodiscard]] virtual bool channelwise() const { return false; }
};

}  // namespace foreflow
