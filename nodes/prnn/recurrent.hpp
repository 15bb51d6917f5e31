#pragma once

#include "framework/learn/adaptive.hpp"
#include "framework/learn/scaling.hpp"
#include "framework/learn/trainer_settings.hpp"
#include "nodes/prnn/prnn_model.hpp"

namespace foreflow {

/// What `prnn` and `prnn_module` have in common.
class Recurrent : public Adaptive {
 public:
  void check() const override;
  void report(Report& report) final;

 protected:
  Recurrent(std::initializer_list<std::string_view> trainers, Ports ports = {})
      : Adaptive("The signal to predict.", Phase::second, ports), trainer(this, trainers) {}

  /// Fills in what only one of the two has.
  virtual void complete(dsp::PrnnShape& shape) const = 0;

 private:
  [[nodiscard]] dsp::PrnnShape shape() const;
  [[nodiscard]] Demand channel_demand() const final;
  [[nodiscard]] bool suits_lanes() const final {
    return neurons * shape().columns() <= (trainer.rule() == dsp::Rule::gauss_newton ? 24U : 80U);
  }
  [[nodiscard]] std::size_t weight_count() const final {
    return neurons * shape().columns() * in.width();
  }
  dsp::Training training() final;
  dsp::Model make_model(dsp::Channels channels) final;

  Count neurons{this, "neurons", "In each module (N).", {.preset = "2", .min = 1, .max = 1e6}};
  Length order{this,
               "order",
               "Past samples that each module sees (p).",
               {.preset = "12", .min = 1, .max = 1e7, .meaning = meanings::order}};
  Choice activation{this, "activation", "The neurons' nonlinearity.", {"tanh", "logistic"}};
  Number slope{this,
               "slope",
               "Multiplies the argument of the activation.",
               {.preset = "1", .min = 1e-6, .max = 1e6}};
  Numbers initial{this, "weights",
                  "To start from: for each neuron, a row of the taps, the bias and the feedback. "
                  "By default small and random."};
  Count seed{this, "seed", "Selects the random weights.", {.preset = "1"}};
  Scaling scaling{this, Scaling::Model::nonlinear};
  Number amplitude{
      this,
      "amplitude",
      "The standard deviation to which `scaling` brings the signal; more is more nonlinear.",
      {.preset = "0.05", .min = 1e-6, .max = 10, .meaning = meanings::amplitude}};
  TrainerSettings trainer;
  Length pretrain_samples{
      this,
      "pretrain_samples",
      "Once this many frames have gone by, train on them in epochs. Not real-time.",
      {.preset = "0", .min = 0, .max = 1e9}};
  Count pretrain_epochs{
      this, "pretrain_epochs", "How many epochs.", {.preset = "200", .min = 0, .max = 1e5}};
  Number pretrain_rate{this,
                       "pretrain_rate",
                       "The share of each epoch's summed `sg` changes that is applied.",
                       {.preset = "0.01", .min = 0}};
};

}  // namespace foreflow
