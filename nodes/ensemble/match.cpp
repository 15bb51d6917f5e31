#include <bit>

#include "framework/learn/adaptive.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/ensemble/match_model.hpp"

namespace foreflow {
namespace {

class Match final : public Adaptive {
 public:
  Match() : Adaptive("The signal to predict.", Phase::second, {.base = &base}) {}

 private:
  void check() const override {
    Adaptive::check();
    if (longest <= shortest) {
      refuse(longest.where(), "'longest' must be longer than 'shortest'; raise it");
    }
    if (!std::has_single_bit(*sharpness)) {
      refuse(sharpness.where(), "'sharpness' must be a power of two, such as 8");
    }
  }

  [[nodiscard]] dsp::MatchShape shape() const {
    const double phases =
        context.rate > 0 ? std::clamp(std::ceil(grid / context.rate), 1.0, 8.0) : 1;
    return {.shortest = shortest,
            .longest = std::max(*longest, *shortest),
            .phases = static_cast<std::size_t>(phases),
            .window = static_cast<double>(window),
            .level_memory = static_cast<double>(level_memory),
            .sharpness = sharpness,
            .threshold = threshold,
            .keyed_on_signal = *key == "signal"};
  }

  /// Beyond this, the past of eight channels is too far out of the nearest cache.
  [[nodiscard]] bool suits_lanes() const override { return shape().lags() <= 256; }
  [[nodiscard]] std::size_t weight_count() const override { return shape().lags() * in.width(); }
  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_match(channels, shape());
  }

  [[nodiscard]] Demand channel_demand() const override {
    return {40 + (0.17 * static_cast<double>(shape().lags())),
            2000 + (9 * static_cast<double>(shape().longest * shape().phases))};
  }

  Input base{this, "base", base_help, {.optional = true}};
  Length shortest{this, "shortest", "The shortest lag.", {.preset = "2.5ms", .min = 6, .max = 1e9}};
  Length longest{this, "longest", "The longest lag.", {.preset = "16ms", .min = 7, .max = 1e9}};
  Length window{this,
                "window",
                "Over how long the present is compared with each lag.",
                {.preset = "2ms", .min = 1, .max = 1e9}};
  Length level_memory{this,
                      "level_memory",
                      "Of the compressor that halves the dynamic range before comparing.",
                      {.preset = "1ms", .min = 1, .max = 1e9}};
  Count sharpness{this,
                  "sharpness",
                  "Each lag counts by its correlation to this power, a power of two.",
                  {.preset = "8", .min = 1, .max = 64}};
  Number threshold{this,
                   "threshold",
                   "Predicting nothing competes as a lag with this correlation.",
                   {.preset = "0.5", .min = 0.01, .max = 1}};
  Choice key{this,
             "key",
             "What is compared: what `base` leaves, or the signal itself.",
             {"residual", "signal"}};
  Number grid{this,
              "grid",
              "Lags are interpolated to at least this many per second.",
              {.preset = "16000", .min = 0}};
};

const Registration<Match> registration{
    "match", "Predictors",
    "Finds the moments when the signal looked as it does now, such as earlier pitch periods, and "
    "averages what came next."};

}  // namespace
}  // namespace foreflow
