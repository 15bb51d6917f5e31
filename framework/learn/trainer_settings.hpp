#pragma once

#include "framework/learn/adaptive.hpp"

namespace foreflow {

/// The parameters of a node that offers all three trainers.
class TrainerSettings {
 public:
  /// What suits the model where the user has set nothing.
  struct Defaults {
    double sg_step;
    double nsg_step;
    double nsg_regularization;
    double forgetting;
    double regularization;
    double max_variance;
  };

  /// `trainers` lists the three, with the default first.
  TrainerSettings(Node* owner, std::initializer_list<std::string_view> trainers)
      : trainer_(owner, "trainer",
                 "Stochastic gradient, normalised stochastic gradient, or recursive Gauss-Newton.",
                 trainers),
        step_(owner, "step", "For `sg` and `nsg`. By default, what suits the trainer and the size.",
              step_rules),
        forgetting_(owner, "forgetting",
                    "For `gauss_newton`: how much of the past each frame keeps. By default, what "
                    "suits the size and rate.",
                    forgetting_rules),
        regularization_(owner, "regularization",
                        "For `nsg`, added to the gradient's energy. For `gauss_newton`, R starts "
                        "as this times the identity.",
                        {.min = 0, .max = 1e30}),
        max_variance_(owner, "max_variance",
                      "For `gauss_newton`: the cap on each diagonal element of the inverse of R.",
                      variance_rules),
        leakage_(owner, "leakage", leakage_help, leakage_rules) {}

  [[nodiscard]] dsp::Rule rule() const {
    if (*trainer_ == "gauss_newton") return dsp::Rule::gauss_newton;
    return *trainer_ == "nsg" ? dsp::Rule::nsg : dsp::Rule::sg;
  }

  dsp::Training training(const Defaults& usual, bool scaled) {
    if (rule() == dsp::Rule::sg)
      return {.step = step_.default_to(usual.sg_step), .leakage = leakage_};
    if (rule() == dsp::Rule::nsg) {
      return nsg_training(step_.default_to(usual.nsg_step), regularization_,
                          usual.nsg_regularization, leakage_, scaled);
    }
    if (regularization_.default_to(usual.regularization) < 1e-30) {
      refuse(regularization_.where(), "'gauss_newton' needs a 'regularization' of at least 1e-30");
    }
    return {.rule = rule(),
            .step = step_.given() ? *step_ : usual.sg_step,  // for pre-training
            .forgetting = forgetting_.default_to(usual.forgetting),
            .regularization = regularization_,
            .max_variance = max_variance_.default_to(
                scaled ? usual.max_variance : unscaled_variance_growth / regularization_),
            .leakage = leakage_};
  }

  /// `pretrains` says that `step` has a use whatever the trainer.
  void warn_of_unused(Report& report, bool pretrains = false) const {
    const bool second_order = rule() == dsp::Rule::gauss_newton;
    const auto warn = [&](const Number& parameter, bool used) {
      if (used || !parameter.given()) return;
      report.warnings.push_back(
          fmt::format("'{}' has no effect with 'trainer: {}'", parameter.name(), *trainer_));
    };
    warn(step_, !second_order || pretrains);
    warn(forgetting_, second_order);
    warn(regularization_, rule() != dsp::Rule::sg);
    warn(max_variance_, second_order);
  }

 private:
  Choice trainer_;
  Number step_;
  Number forgetting_;
  Number regularization_;
  Number max_variance_;
  Number leakage_;
};

}  // namespace foreflow
