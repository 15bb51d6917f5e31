#include <algorithm>
#include <array>

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// Its constants were chosen on the tuning files of docs/anomalies.md.
class Switching final : public Phased<Switching> {
 public:
  void check() const override {
    require_one_channel(in);
    require_one_channel(series);
    require_one_channel(novelty);
  }
  void prepare() override { now_ = {}; }

  void predict(std::size_t n) {
    const double value = series[n][0];
    out[n][0] = in[n][0];
    if (is_missing(value)) return;
    const double before = std::exchange(now_.last, value);
    if (is_missing(before)) return;
    const double step = std::abs(value - before);
    now_.seen += 1;
    const bool large = step > 8 * now_.usual_step;
    now_.usual_step += (step - now_.usual_step) / std::min(now_.seen, 200.0) / (large ? 4 : 1);
    now_.excused = large && is_known(before, value) ? settling : std::max(0.0, now_.excused - 1);
    // A step that was expected and did not come is no spike.
    const double slack = now_.excused > 0 || step == 0 ? 0 : 8 * now_.usual_step;
    double most = now_.excused == settling ? 0 : step + slack;
    // Without noise, a predictor's stumbles are all its own.
    if (!large) most = std::fmin(most, 100 * novelty[n][0]);
    out[n][0] = std::clamp(out[n][0], -most, most);
    if (now_.wait > 0) {
      confirm(value);
    } else if (large) {
      now_.candidate = {before, value};
      now_.wait = lasting;
    }
  }

  void state(Archive& archive) override {
    archive("last", now_.last);
    archive("seen", now_.seen);
    archive("usual_step", now_.usual_step);

    archive("candidate", now_.candidate);
    archive("wait", now_.wait);
    archive("excused", now_.excused);
    archive("lows", now_.lows);
    archive("highs", now_.highs);
    archive("frames", now_.frames);
  }

 private:
  static constexpr double settling = 64;  // frames, for which a step misleads a predictor
  static constexpr double lasting = 12;   // frames, after which a step is no spike

  /// In either direction.
  [[nodiscard]] bool is_known(double from, double to) const {
    for (std::size_t i = 0; i < now_.frames.size(); ++i) {
      const double off = std::max(std::abs(std::min(from, to) - now_.lows[i]),
                                  std::abs(std::max(from, to) - now_.highs[i]));
      if (now_.seen - now_.frames[i] < static_cast<double>(memory) &&
          off < (now_.highs[i] - now_.lows[i]) / 3)
        return true;
    }
    return false;
  }

  void confirm(double value) {
    const auto [from, to] = now_.candidate;
    if (std::abs(value - from) < std::abs(to - from) / 2) {
      now_.wait = 0;
    } else if (--now_.wait <= 0) {
      const auto oldest = std::ranges::min_element(now_.frames) - now_.frames.begin();
      std::tie(now_.lows.at(oldest), now_.highs.at(oldest)) = std::minmax(from, to);
      now_.frames.at(oldest) = now_.seen;
    }
  }

  Input in{this, "in", "A predictor's error."};
  Input series{this, "series", "What it predicts."};
  Input novelty{this, "novelty", "How far its last few frames are from an earlier stretch."};
  Output out{this, "out",
             "The error, but 0 at such a step, and where the series stands still or calmly repeats "
             "itself. It is never much more than the series moves.",
             1};
  Length memory{this, "memory", "For how long a step is remembered.", {.preset = "3000", .min = 1}};

  struct {
    double last = missing;
    double seen = 0;
    double usual_step = 0;

    std::array<double, 2> candidate{};  ///< the values before and after it
    double wait = 0;
    double excused = 0;
    std::array<double, 8> lows{};
    std::array<double, 8> highs{};
    std::array<double, 8> frames{};  ///< at which those were confirmed
  } now_;
};

const Registration<Switching> registration{
    "switching", "Detection",
    "Excuses the error at a step between the same two levels as an earlier one that lasted, as "
    "when a machine switches on and off."};

}  // namespace
}  // namespace foreflow
