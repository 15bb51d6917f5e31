#pragma once

#include "nodes/linear/linear.hpp"

namespace foreflow {

/// A filter whose step is divided by the energy in its taps.
class Nlms : public Linear {
 public:
  Nlms() : Linear(dsp::Rule::nsg) {}

 protected:
  dsp::Training training() final {
    const double usual = scaling.is_on() ? 0.3 * taps() : 1e-6;
    return nsg_training(step, regularization, usual, leakage, scaling.is_on());
  }

 private:
  Number step{this,
              "step",
              "The step size; stable below 2.",
              {.preset = "0.4", .min = 0, .max = 1e30, .live = true, .meaning = meanings::step}};
  Number regularization{
      this,
      "regularization",
      "Added to the energy. By default 0.3 of the usual energy, or 1e-6 with no scaling.",
      {.min = 0, .max = 1e30}};
};

}  // namespace foreflow
