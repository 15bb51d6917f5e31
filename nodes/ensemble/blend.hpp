#pragma once

#include "framework/learn/adaptive.hpp"

namespace foreflow {

/// A node that makes one prediction out of several.
class Blend : public Adaptive {
 public:
  Blend() : Adaptive("A list of predictions of the target.", Phase::first) { side_ = &target; }
  void check() const override { require_one_channel(target); }

 private:
  [[nodiscard]] const Input& truth() const final { return target; }

  Input target{this, "target", "What they predict; one channel.", {.phase = Phase::second}};
};

}  // namespace foreflow
