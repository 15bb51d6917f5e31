#include "framework/learn/kalman_settings.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/ensemble/combiner.hpp"
#include "nodes/ensemble/combiners_model.hpp"

namespace foreflow {
namespace {

class Stack final : public Combiner {
  void check() const override {
    Combiner::check();
    if (recall > in.width()) {
      refuse(recall.where(), "'recall' is {} but 'in' has width {}; lower it", *recall, in.width());
    }
    if (weight_count() == 0) {
      refuse(in.where, "one prediction cannot be corrected; list more, or set 'recall'");
    }
  }

  [[nodiscard]] dsp::StackShape shape() const {
    return {in.width(), recall, settings.error_memory()};
  }
  [[nodiscard]] std::size_t weight_count() const override { return shape().regressors(); }
  dsp::Training training() override { return settings.training(); }
  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_stack(channels, shape(), training());
  }

  [[nodiscard]] Demand channel_demand() const override {
    const Demand one =
        training_demand(dsp::Rule::gauss_newton, static_cast<double>(weight_count()), 1);
    return {20 + one.nanoseconds, one.numbers};
  }

  Count recall{this,
               "recall",
               "The last two errors of this many of the first predictions are used too.",
               {.preset = "0", .min = 0, .max = 65536}};
  KalmanSettings settings{this};
};

const Registration<Stack> registration{
    "stack", "Combiners",
    "Corrects the first of several predictions by least squares on how the others differ from it."};

}  // namespace
}  // namespace foreflow
