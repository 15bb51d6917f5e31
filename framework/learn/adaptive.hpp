#pragma once

#include "framework/learn/model.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

inline constexpr Rules step_rules{.min = 0, .max = 1e30, .live = true, .meaning = meanings::step};
inline constexpr Rules forgetting_rules{
    .min = 0.01, .max = 1, .live = true, .meaning = meanings::forgetting};
inline constexpr Rules variance_rules{.min = 1e-60, .max = 1e60};
inline constexpr Rules leakage_rules{.preset = "0", .min = 0, .max = 1, .live = true};
inline constexpr std::string_view leakage_help = "The weights shrink by this fraction each frame.";

/// What a trainer costs for `weights` weights and `terms` errors in each frame.
inline Demand training_demand(dsp::Rule rule, double weights, double terms) {
  if (rule != dsp::Rule::gauss_newton) return {terms * (2 + (0.08 * weights)), 2 * weights};
  return {terms * (12 + (0.06 * weights * weights)), (weights + 8) * (weights + 8)};
}

/// A node around a `dsp::Model`. It has the ports and controls that all predictors share.
class Adaptive : public Phased<Adaptive> {
 public:
  void prepare() final { model_ = make_model(); }
  void predict(std::size_t n) { model_->predict(streams(), n); }
  void learn(std::size_t n) { model_->learn(streams(), n); }
  void run(std::size_t frames) final { model_->run(streams(), frames); }
  void retune() final { model_->tune(current_training()); }
  void use_threads(std::size_t count, bool insist) final { model_->use_threads(count, insist); }
  void state(Archive& archive) final { model_->state(archive); }

  void report(Report& report) override {
    if (report.detail != Report::Detail::figures) model_->describe(report.traces);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &truth(), .prediction = &out};
  }
  [[nodiscard]] bool channelwise() const final { return &truth() == &in; }

 protected:
  Adaptive(std::string_view input_help, Phase input_phase)
      : in(this, "in", input_help, {.phase = input_phase}) {}

  /// The port that is predicted.
  [[nodiscard]] virtual const Input& truth() const { return in; }
  /// Of all channels together.
  [[nodiscard]] virtual std::size_t weight_count() const = 0;
  virtual dsp::Training training() = 0;
  virtual std::unique_ptr<dsp::Model> make_model() = 0;

  dsp::Training current_training() {
    dsp::Training settings = training();
    settings.frozen = freeze;
    return settings;
  }

  Input in;
  Output out{this, "out", "The prediction.", [this] { return truth().width(); }};
  /// The model's other input, if it has one.
  const Input* side_ = nullptr;

 private:
  [[nodiscard]] dsp::Streams streams() const {
    return {in.data(), side_ ? side_->data() : nullptr, out.data, error.data, weights.data};
  }

  Output error{this,
               "error",
               "The target minus the prediction.",
               [this] { return truth().width(); },
               {.phase = Phase::second, .on_demand = true}};
  Output weights{this,
                 "weights",
                 "Those used for this frame, channel after channel.",
                 [this] { return weight_count(); },
                 {.on_demand = true}};
  Flag freeze{this,
              "freeze",
              "Stop learning.",
              {.preset = "false", .live = true, .meaning = meanings::freeze}};
  std::unique_ptr<dsp::Model> model_;
};

}  // namespace foreflow
