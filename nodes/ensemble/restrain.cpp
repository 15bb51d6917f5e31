#include <algorithm>

#include "framework/learn/extent.hpp"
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
    values_ = steps_ = dsp::Extent(memory);
    last_.fill(missing);
  }

  void predict(std::size_t n) {
    double& prediction = out[n][0] = base[n][0];
    guard_.limit(&prediction);
    if (is_missing(last_[0]) || steps_.high() < 0) return;
    // One step may be a jump. Two are a trend, which may carry on past any earlier value.
    const double latest = std::fmax(std::abs(last_[0] - last_[1]), 0);
    const double pace = 2 * std::fmin(latest, std::abs(last_[1] - last_[2]));
    const double step = std::max(steps_.high(), pace);
    const double low = std::max(values_.low() - pace, last_[0] - step);
    const double high = std::min(values_.high() + pace, last_[0] + step);
    prediction = std::min(std::max(prediction, low), high);
  }

  void learn(std::size_t n) {
    const double value = in[n][0];
    if (error.wanted()) error[n][0] = value - out[n][0];
    guard_.observe(&value);
    last_ = {value, last_[0], last_[1]};
    values_.add(value);
    steps_.add(std::abs(value - last_[1]));
  }

  void state(Archive& archive) override {
    archive.part("gap", guard_);
    archive.part("values", values_);
    archive.part("steps", steps_);
    archive("last", last_);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &in, .prediction = &out};
  }

 private:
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
  dsp::Extent values_;
  dsp::Extent steps_;
  std::array<double, 3> last_{};
};

const Registration<Restrain> registration{"restrain", "Combiners",
                                          "Keeps a prediction within the values and the steps that "
                                          "the series has shown, or that its trend leads to."};

}  // namespace
}  // namespace foreflow
