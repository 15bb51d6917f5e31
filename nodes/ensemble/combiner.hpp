#pragma once

#include "framework/learn/adaptive.hpp"

namespace foreflow {

/// The ports of a node that makes one prediction out of several.
class Combiner : public Adaptive {
 public:
  Combiner()
      : Adaptive("A list of predictions of the target.", Phase::first, {.target = &target}) {}
  void check() const override { require_one_channel(target); }
  [[nodiscard]] bool suits_gang() const final { return weight_count() <= 32; }

 private:
  Input target{this, "target", "What they predict; one channel.", {.phase = Phase::second}};
};

}  // namespace foreflow
