#pragma once

#include "framework/learn/adaptive.hpp"

namespace foreflow {

/// The parameters of `gauss_newton` as a Kalman filter: errors count by the inverse of their recent
/// power, and the weights may take a random walk. The defaults are empirical (docs/accuracy.md).
class KalmanSettings {
 public:
  explicit KalmanSettings(Node* owner)
      : forgetting_(owner, "forgetting", "How much of the past each frame keeps.",
                    {.preset = "0.995",
                     .min = 0.01,
                     .max = 1,
                     .live = true,
                     .meaning = meanings::forgetting}),
        drift_(
            owner, "drift",
            "The variance of the first weight's random walk in one frame; weight i gets 1/i of it.",
            {.preset = "1e-4", .min = 0, .max = 1, .live = true, .meaning = meanings::step}),
        leakage_(owner, "leakage", leakage_help, leakage_rules),
        regularization_(owner, "regularization",
                        "The inverse of each weight's variance at the start.",
                        {.preset = "1000", .min = 1e-30, .max = 1e30}),
        max_variance_(owner, "max_variance", "The cap on each weight's variance, against wind-up.",
                      {.preset = "2000", .min = 1e-60, .max = 1e60}),
        error_memory_(owner, "error_memory",
                      "Frames over which the error's power is measured. With 0, the input's power "
                      "is used instead.",
                      {.preset = "64", .min = 0, .max = 1e12}) {}

  [[nodiscard]] dsp::Training training() const {
    return {.rule = dsp::Rule::gauss_newton,
            .forgetting = forgetting_,
            .regularization = regularization_,
            .max_variance = max_variance_,
            .leakage = leakage_,
            .drift = drift_};
  }
  [[nodiscard]] double error_memory() const { return error_memory_; }

 private:
  Number forgetting_;
  Number drift_;
  Number leakage_;
  Number regularization_;
  Number max_variance_;
  Number error_memory_;
};

}  // namespace foreflow
