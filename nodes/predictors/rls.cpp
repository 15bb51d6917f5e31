#include "framework/core/catalog.hpp"
#include "nodes/predictors/linear.hpp"

namespace foreflow {
namespace {

class Rls final : public Linear {
  [[nodiscard]] dsp::Rule rule() const override { return dsp::Rule::gauss_newton; }

  dsp::Training training() override {
    const double memory = std::max(200.0, 10 * static_cast<double>(shape().taps()));
    return {.rule = rule(),
            .forgetting = forgetting.default_to(1 - (1 / memory)),
            .regularization = regularization,
            .max_variance = max_variance.default_to(scaling.is_on() ? 1e6 : 1e8 / regularization),
            .leakage = leakage};
  }

  Number forgetting{this, "forgetting", "How much of the past each frame keeps. By default 0.995, and more beyond 20 weights.", forgetting_rules};
  Number regularization{this, "regularization", "R starts as this times the identity.", {.preset = "0.01", .min = 1e-30, .max = 1e30}};
  Number max_variance{this, "max_variance", "The cap on each diagonal element of the inverse of R, against wind-up.", variance_rules};
};

const Registration<Rls> registration{"rls", "Predictors", "A linear filter trained by recursive least squares."};

}  // namespace
}  // namespace foreflow
