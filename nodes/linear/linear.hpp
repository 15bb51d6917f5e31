#pragma once

#include "framework/learn/adaptive.hpp"
#include "framework/learn/scaling.hpp"
#include "nodes/linear/linear_model.hpp"

namespace foreflow {

/// A transversal filter; what derives from it says how it is trained.
class Linear : public Adaptive {
 public:
  Linear()
      : Adaptive("The signal to predict or, with a `target`, to predict from.", Phase::second) {
    side_ = &target;
  }

  void configure() final { in.options.phase = target.wired() ? Phase::first : Phase::second; }

  void check() const final {
    if (!initial.given() || initial->size() == shape().taps()) return;
    refuse(initial.where(), "'weights' has {} numbers; give {}, one for each tap", initial->size(),
           shape().taps());
  }

  [[nodiscard]] Demand demand() const override {
    const double taps =
        static_cast<double>(order) * static_cast<double>(target.wired() ? in.width() : 1);
    const auto channels = static_cast<double>(out.width);
    const Demand training = training_demand(rule(), taps, 1);
    const double lanes = out.width == 1 ? 1 : channels + 7;
    return {channels * (7 + (0.08 * taps) + training.nanoseconds),
            (lanes * (400 + (4 * taps))) + ((taps > 24 ? channels : lanes) * training.numbers)};
  }

 protected:
  [[nodiscard]] virtual dsp::Rule rule() const { return dsp::Rule::sg; }
  std::unique_ptr<dsp::Model> make_model() override {
    return dsp::make_linear(shape(), current_training());
  }

  [[nodiscard]] dsp::LinearShape shape() const {
    // A mean that chases a slow series would blur the relation that the filter is to find. A
    // gradient rule that predicts its own input needs that, though, to converge on a trend.
    const bool steady =
        !is_audio(context.rate) && (target.wired() || rule() == dsp::Rule::gauss_newton);
    return {.order = order,
            .inputs = in.width(),
            .targets = target.width(),
            .memory = scaling.memory(order),
            .mean_memory = steady ? Scaling::series_memory : 0,
            .weights = initial};
  }

 private:
  [[nodiscard]] const Input& truth() const final { return target.wired() ? target : in; }
  [[nodiscard]] std::size_t weight_count() const final {
    return std::min<std::size_t>(shape().taps(), limits::stream_width + 1) * truth().width();
  }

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
