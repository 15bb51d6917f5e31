#pragma once

#include "framework/learn/adaptive.hpp"

namespace foreflow {

/// A predictor that can improve on another's prediction, as a stage of a cascade.
class Refining : public Adaptive {
 public:
  Refining() : Adaptive("The signal to predict.", Phase::second) { side_ = &base; }

  void check() const override {
    if (base.wired()) require_same_width(base, in);
  }

 protected:
  Input base{this,
             "base",
             "Another prediction of `in`. This node then predicts what that leaves, and adds it.",
             {.optional = true}};
};

}  // namespace foreflow
