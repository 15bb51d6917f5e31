#include "framework/node/catalog.hpp"
#include "nodes/ensemble/combiner.hpp"
#include "nodes/ensemble/combiners_model.hpp"

namespace foreflow {
namespace {

class Mix final : public Combiner {
  [[nodiscard]] std::size_t weight_count() const override { return in.width(); }

  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_mix(channels, {in.width(), static_cast<double>(memory), sharpness});
  }

  [[nodiscard]] Demand channel_demand() const override {
    return {5 + static_cast<double>(in.width())};
  }

  Length memory{
      this, "memory", "Over how long each one's error is measured.", {.preset = "80", .min = 1}};
  Count sharpness{this,
                  "sharpness",
                  "Each counts by its recent error power to minus this.",
                  {.preset = "3", .min = 1, .max = 64}};
};

const Registration<Mix> registration{
    "mix", "Combiners", "Averages predictions, trusting those that have lately been right."};

}  // namespace
}  // namespace foreflow
