#include "framework/learn/kalman_settings.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/linear/cross_model.hpp"

namespace foreflow {
namespace {

class Cross final : public Adaptive {
 public:
  Cross()
      : Adaptive("Other signals, such as `in.others` in a `per_channel` subgraph.", Phase::second,
                 {.target = &target, .base = &base}) {}

 private:
  void check() const override {
    require_one_channel(target);
    require_one_channel(base);
  }

  [[nodiscard]] Demand channel_demand() const override {
    const Demand trainer = training_demand(dsp::Rule::gauss_newton, dsp::cross_weights, 1);
    const auto others = static_cast<double>(in.width());
    const bool idle =
        !in.channels.empty() && std::ranges::all_of(in.channels, &Input::Channel::absent);
    return {idle ? 3 : 30 + (2 * others) + trainer.nanoseconds,
            (2 * trainer.numbers) + (2 * others * static_cast<double>(reach + 400))};
  }

  [[nodiscard]] std::size_t weight_count() const override { return dsp::cross_weights; }
  dsp::Training training() override { return settings.training(); }

  dsp::Model make_model(dsp::Channels /*channels*/) override {
    return dsp::make_cross({in.width(), reach, settings.error_memory()}, training());
  }

  void configure() override { in.options.described = true; }

  Input target{this, "target", "What to predict; one channel.", {.phase = Phase::second}};
  Input base{this, "base",
             "A prediction of it from its own past. It is passed on until another signal moves."};
  Length reach{this,
               "reach",
               "The longest delay that is looked for between another signal and the target.",
               {.preset = "1000", .min = 0, .max = 1e7}};
  KalmanSettings settings{this};
};

const Registration<Cross> registration{"cross", "Predictors",
                                       "Improves a prediction with the past of whichever other "
                                       "channel, at whichever delay, is most like the target."};

}  // namespace
}  // namespace foreflow
