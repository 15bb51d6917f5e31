#include "framework/node/catalog.hpp"
#include "nodes/linear/nlms.hpp"

namespace foreflow {
namespace {

class Apa final : public Nlms {
  dsp::Model make_model(dsp::Channels channels) override {
    dsp::LinearShape filter = shape();
    filter.projections = projections;
    return dsp::make_affine_projection(channels, filter, training());
  }

  [[nodiscard]] Demand channel_demand() const override {
    const Demand one = Linear::channel_demand();
    const auto count = static_cast<double>(projections);
    return {one.nanoseconds * (1 + count), (one.numbers * count) + (2 * count * count)};
  }

  Count projections{this,
                    "projections",
                    "How many recent frames each update corrects.",
                    {.preset = "2", .min = 1, .max = 64}};
};

const Registration<Apa> registration{"apa", "Predictors",
                                     "A linear filter trained by affine projection, which "
                                     "converges faster than NLMS on coloured input."};

}  // namespace
}  // namespace foreflow
