#include <algorithm>

#include "framework/learn/gap_guard.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Restrain final : public Phased<Restrain> {
 public:
  void check() const override {
    require_one_channel(in);
    require_one_channel(base);
  }
  [[nodiscard]] Demand demand() const override {
    return {8, static_cast<double>(dsp::GapGuard::memory(context.rate))};
  }

  void prepare() override {
    guard_ = dsp::GapGuard(1, context.rate, true);
    spells_ = {};
    last_.fill(missing);
    filled_ = 0;
  }

  void predict(std::size_t n) {
    double& prediction = out[n][0] = base[n][0];
    guard_.limit(&prediction);
    if (is_missing(last_[0]) || is_missing(last_[1])) return;
    // One step may be a jump. Two are a trend, which may carry on past any earlier value.
    const double latest = std::abs(last_[0] - last_[1]);
    const double pace = 2 * std::fmin(latest, std::abs(last_[1] - last_[2]));
    const double step = std::max({spells_[0].step, spells_[1].step, pace});
    const double low = std::max(std::min(spells_[0].low, spells_[1].low) - pace, last_[0] - step);
    const double high =
        std::min(std::max(spells_[0].high, spells_[1].high) + pace, last_[0] + step);
    prediction = std::min(std::max(prediction, low), high);
  }

  void learn(std::size_t n) {
    const double value = in[n][0];
    if (error.wanted()) error[n][0] = value - out[n][0];
    guard_.observe(&value);
    last_ = {value, last_[0], last_[1]};
    if (is_missing(value)) return;
    if (++filled_ == memory) {
      spells_ = {Spell{}, spells_[0]};
      filled_ = 0;
    }
    Spell& spell = spells_[0];
    spell = {std::min(spell.low, value), std::max(spell.high, value),
             std::fmax(spell.step, std::abs(value - last_[1]))};
  }

  void state(Archive& archive) override {
    archive.part("gap", guard_);
    archive.parts("spell", spells_);
    archive("last", last_);
    archive.counter("filled", filled_, memory);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &in, .prediction = &out};
  }

 private:
  struct Spell {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double step = 0;
    void state(Archive& archive) {
      archive("low", low);
      archive("high", high);
      archive("step", step);
    }
  };

  Input in{this, "in", "A series; one channel.", {.phase = Phase::second}};
  Input base{this, "base", "A prediction of it."};
  Output out{this, "out", "That prediction, cut down if need be.", 1};
  Output error{
      this, "error", "The series minus that.", 1, {.phase = Phase::second, .on_demand = true}};
  Length memory{this,
                "memory",
                "Values and steps are remembered for one to two times this.",
                {.preset = "1500", .min = 2}};

  dsp::GapGuard guard_;
  std::array<Spell, 2> spells_;  ///< the present one, and the one before
  std::array<double, 3> last_{};
  std::size_t filled_ = 0;
};

const Registration<Restrain> registration{"restrain", "Combiners",
                                          "Keeps a prediction within the values and the steps that "
                                          "the series has shown, or that its trend leads to."};

}  // namespace
}  // namespace foreflow
