#include "framework/learn/kalman_settings.hpp"
#include "framework/learn/refining.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/linear/kalman_model.hpp"

namespace foreflow {
namespace {

class Kalman final : public Refining {
  [[nodiscard]] std::size_t weight_count() const override { return order * in.width(); }
  dsp::Training training() override { return settings.training(); }

  std::unique_ptr<dsp::Model> make_model() override {
    return dsp::make_kalman({order, in.width(), base.wired(), settings.error_memory()},
                            current_training());
  }

  [[nodiscard]] Demand demand() const override {
    const Demand one = training_demand(dsp::Rule::gauss_newton, static_cast<double>(order), 1);
    const auto channels = static_cast<double>(in.width());
    return {channels * (10 + one.nanoseconds),
            (order > 24 ? channels : channels + 7) * (one.numbers + 500)};
  }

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
