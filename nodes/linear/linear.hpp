#pragma once

#include "framework/learn/adaptive.hpp"
#include "framework/learn/scaling.hpp"
#include "nodes/linear/linear_model.hpp"

namespace foreflow {

/// A transversal filter; what derives from it says how it is trained. The defaults of each are
/// empirical (docs/accuracy.md).
class Linear : public Adaptive {
 public:
  void configure() final { in.options.phase = target.wired() ? Phase::first : Phase::second; }

  void check() const final {
    if (!initial.given() || initial->size() == shape().taps()) return;
    refuse(initial.where(), "'weights' has {} numbers; give {}, one for each tap", initial->size(),
           shape().taps());
  }

 protected:
  explicit Linear(dsp::Rule rule)
      : Adaptive("The signal to predict or, with a `target`, to predict from.", Phase::second,
                 {.target = &target}),
        rule_(rule) {}

  [[nodiscard]] Demand channel_demand() const override {
    const Demand trainer = training_demand(rule_, taps(), 1);
    return {7 + (0.08 * taps()) + trainer.nanoseconds, 400 + (4 * taps()) + trainer.numbers};
  }

  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_linear(channels, shape(), training());
  }

  [[nodiscard]] bool sees_through_gaps() const final { return target.wired(); }

  [[nodiscard]] double taps() const {
    return static_cast<double>(order) * static_cast<double>(target.wired() ? in.width() : 1);
  }

  [[nodiscard]] dsp::LinearShape shape() const {
    // A mean that chases a slow series would blur the relation that the filter is to find. A
    // gradient rule that predicts its own input needs that, though, to converge on a trend.
    const bool steady =
        !is_audio(context.rate) && (target.wired() || rule_ == dsp::Rule::gauss_newton);
    return {.order = order,
            .inputs = in.width(),
            .has_target = target.wired(),
            .memory = scaling.memory(order),
            .mean_memory = steady ? Scaling::series_memory : 0,
            .weights = initial};
  }

 private:
  [[nodiscard]] bool suits_lanes() const final {
    return shape().taps() <= dsp::most_taps_in_lanes(rule_);
  }
  [[nodiscard]] std::size_t weight_count() const final {
    return std::min<std::size_t>(shape().taps(), limits::stream_width + 1) * truth().width();
  }

  dsp::Rule rule_;
  Input target{this,
               "target",
               "What to predict from x(n), x(n-1), ... of all channels of `in`.",
               {.phase = Phase::second, .optional = true}};
  Length order{this,
               "order",
               "How many frames the filter spans.",
               {.preset = "16", .min = 1, .max = 1e12, .meaning = meanings::order}};
  Numbers initial{this, "weights", "To start from, newest tap first. By default zeros."};

 protected:
  Scaling scaling{this, Scaling::Model::linear};
  Number leakage{this, "leakage", leakage_help, leakage_rules};
};

}  // namespace foreflow
