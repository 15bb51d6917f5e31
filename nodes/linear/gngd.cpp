#include "framework/node/catalog.hpp"
#include "nodes/linear/nlms.hpp"

namespace foreflow {
namespace {

class Gngd final : public Nlms {
  dsp::Model make_model(dsp::Channels channels) override {
    dsp::LinearShape filter = shape();
    filter.adaptation = adaptation;
    return dsp::make_gngd(channels, filter, training());
  }

  Number adaptation{
      this, "adaptation", "The step size for the regularization.", {.preset = "0.1", .min = 0}};
};

const Registration<Gngd> registration{
    "gngd", "Predictors",
    "Generalised normalised gradient descent: NLMS whose regularization adapts."};

}  // namespace
}  // namespace foreflow
