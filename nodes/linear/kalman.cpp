#include "framework/learn/kalman_settings.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/linear/kalman_model.hpp"
#include "nodes/linear/linear_model.hpp"

namespace foreflow {
namespace {

class Kalman final : public Adaptive {
 public:
  Kalman() : Adaptive("The signal to predict.", Phase::second, {.base = &base}) {}

 private:
  [[nodiscard]] Demand channel_demand() const override {
    const Demand trainer = training_demand(dsp::Rule::gauss_newton, static_cast<double>(order), 1);
    return {10 + trainer.nanoseconds, 500 + trainer.numbers};
  }
  [[nodiscard]] bool suits_lanes() const override {
    return order <= dsp::most_taps_in_lanes(dsp::Rule::gauss_newton);
  }
  [[nodiscard]] std::size_t weight_count() const override { return order * in.width(); }
  dsp::Training training() override { return settings.training(); }

  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_kalman(channels, {order, settings.error_memory()}, training());
  }

  Input base{this, "base", base_help, {.optional = true}};
  Length order{this,
               "order",
               "How many frames the filter spans.",
               {.preset = "16", .min = 1, .max = 1e12, .meaning = meanings::order}};
  KalmanSettings settings{this};
};

const Registration<Kalman> registration{"kalman", "Predictors",
                                        "Error-weighted RLS whose weights may drift, which makes "
                                        "it a Kalman filter. Works at any level."};

}  // namespace
}  // namespace foreflow
