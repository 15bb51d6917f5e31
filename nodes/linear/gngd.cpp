#include "framework/node/catalog.hpp"
#include "nodes/linear/normalised_linear.hpp"

namespace foreflow {
namespace {

class Gngd final : public NormalisedLinear {
  std::unique_ptr<dsp::Model> make_model() override {
    dsp::LinearShape filter = shape();
    filter.adaptation = adaptation;
    return dsp::make_gngd(filter, current_training());
  }

  Number adaptation{
      this, "adaptation", "The step size for the regularization.", {.preset = "0.1", .min = 0}};
};

const Registration<Gngd> registration{
    "gngd", "Predictors",
    "Generalised normalised gradient descent: NLMS whose regularization adapts."};

}  // namespace
}  // namespace foreflow
