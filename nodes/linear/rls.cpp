#include "framework/node/catalog.hpp"
#include "nodes/linear/linear.hpp"

namespace foreflow {
namespace {

class Rls final : public Linear {
 public:
  Rls() : Linear(dsp::Rule::gauss_newton) {}

 private:
  dsp::Training training() override {
    // Speech changes within milliseconds; a series or an unknown system, as a rule, does not.
    const bool quick = is_audio(context.rate) && !shape().has_target;
    const double memory =
        quick ? std::max({100.0, 6 * taps(), context.rate / 160}) : std::max(1000.0, 10 * taps());
    const double scaled_cap = quick ? 1e3 : 1e6;
    return {.rule = dsp::Rule::gauss_newton,
            .forgetting = forgetting.default_to(1 - (1 / memory)),
            .regularization = regularization.default_to(scaling.is_on() ? 1 : 0.01),
            .max_variance = max_variance.default_to(
                scaling.is_on() ? scaled_cap : unscaled_variance_growth / regularization),
            .leakage = leakage};
  }

  Number forgetting{this, "forgetting",
                    "How much of the past each frame keeps. By default 0.99 for predicting speech, "
                    "else 0.999, and more for long filters.",
                    forgetting_rules};
  Number regularization{
      this,
      "regularization",
      "R starts as this times the identity. By default 1, or 0.01 with no scaling.",
      {.min = 1e-30, .max = 1e30}};
  Number max_variance{this, "max_variance",
                      "The cap on each diagonal element of the inverse of R, against wind-up.",
                      variance_rules};
};

const Registration<Rls> registration{"rls", "Predictors",
                                     "A linear filter trained by recursive least squares."};

}  // namespace
}  // namespace foreflow
