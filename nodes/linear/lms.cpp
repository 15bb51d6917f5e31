#include "framework/node/catalog.hpp"
#include "nodes/linear/linear.hpp"

namespace foreflow {
namespace {

class Lms final : public Linear {
 public:
  Lms() : Linear(dsp::Rule::sg) {}

 private:
  dsp::Training training() override {
    const double usual = scaling.is_on() ? 0.25 / std::max(16.0, taps()) : 0.01;
    return {.rule = dsp::Rule::sg, .step = step.default_to(usual), .leakage = leakage};
  }

  Number step{this, "step",
              "The step size. By default 0.25 over the number of weights (16 at least), or 0.01 "
              "with no scaling.",
              step_rules};
};

const Registration<Lms> registration{"lms", "Predictors",
                                     "A linear filter trained by least mean squares."};

}  // namespace
}  // namespace foreflow
