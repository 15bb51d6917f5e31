#include "framework/node/catalog.hpp"
#include "nodes/linear/normalised_linear.hpp"

namespace foreflow {
namespace {

class Apa final : public NormalisedLinear {
  std::unique_ptr<dsp::Model> make_model() override {
    dsp::LinearShape filter = shape();
    filter.projections = projections;
    return dsp::make_affine_projection(filter, current_training());
  }

  [[nodiscard]] Demand demand() const override {
    const Demand one = Linear::demand();
    const auto count = static_cast<double>(projections);
    return {one.nanoseconds * (1 + count),
            (one.numbers * count) + (16 * count * count * static_cast<double>(out.width))};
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
