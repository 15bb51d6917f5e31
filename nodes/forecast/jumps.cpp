#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Jumps final : public Phased<Jumps> {
 public:
  void check() const override { require_one_channel(in); }
  void prepare() override { now_ = {}; }

  void predict(std::size_t n) {
    const double value = in[n][0];
    double fresh_jump = 0;
    if (is_missing(value)) {
      now_.gap += 1;
    } else {
      if (!is_missing(now_.last)) fresh_jump = follow(value);
      now_.last = value;
      now_.gap = 0;
    }
    out[n][0] = shifted(value, now_.shift);
    // Where earlier jumps were spikes, a new one is expected to come back too.
    const double return_share = now_.spikes / std::max(now_.jumps - 1, 1.0);
    offset[n][0] = (now_.shift[0] - now_.shift[1]) - (return_share * fresh_jump);
  }

  void state(Archive& archive) override {
    archive("last", now_.last);
    archive("gap", now_.gap);
    archive("seen", now_.seen);
    archive("largest", now_.largest);
    archive("shift", now_.shift);
    archive("earlier_shift", now_.earlier_shift);
    archive("since_jump", now_.since_jump);
    archive("jumps", now_.jumps);
    archive("spikes", now_.spikes);
  }

 private:
  /// A value of the input, and what it becomes. Their difference would lose digits.
  using Shift = std::array<double, 2>;
  static double shifted(double value, const Shift& shift) { return (value - shift[0]) + shift[1]; }

  /// Returns the step to `value` if it is a new jump, and else 0.
  double follow(double value) {
    const double step = value - now_.last;
    const double size = std::abs(step) / (1 + now_.gap);
    // A few steps say little about those to come.
    const double limit = ratio * now_.largest.back() * std::max(1.0, 20 / now_.seen);
    const double before = shifted(now_.last, now_.shift);
    now_.seen += 1;
    now_.since_jump += 1;
    const bool jumps = size > limit && now_.seen > static_cast<double>(now_.largest.size());
    if (jumps && std::abs(shifted(value, now_.earlier_shift) - before) < std::abs(step) / 4) {
      now_.shift = now_.earlier_shift;
      now_.spikes += now_.since_jump == 1 ? 1 : 0;
      remember(size);
      return 0;
    }
    // A pulse that recurs can be learned, so it counts once it has come back. A shift cannot.
    remember(jumps && limit > 0 ? limit / 4 : size);
    if (!jumps) return 0;
    now_.earlier_shift = std::exchange(now_.shift, {value, before});
    now_.since_jump = 0;
    now_.jumps += 1;
    return step;
  }

  void remember(double size) {
    for (double& large : now_.largest) {
      large *= 1 - (1 / static_cast<double>(memory));
      if (size > large) std::swap(size, large);
    }
  }

  Input in{this, "in", "A series; one channel."};
  Output out{this, "out", "The series, as if it had not jumped.", 1};
  Output offset{this, "offset", "What to add to a forecast of `out` for one of `in`.", 1};
  Number ratio{this,
               "ratio",
               "A jump is a step of this many times the third largest of late.",
               {.preset = "12", .min = 2, .max = 1e30}};
  Length memory{
      this, "memory", "Over how long a step is remembered.", {.preset = "1000", .min = 2}};

  struct {
    double last = missing;
    double gap = 0;
    double seen = 0;
    std::array<double, 3> largest{};
    Shift shift{};
    Shift earlier_shift{};
    double since_jump = 0;
    double jumps = 0;
    double spikes = 0;  ///< the jumps that came back at once
  } now_;
};

const Registration<Jumps> registration{
    "jumps", "Forecasting",
    "Takes rare, huge spikes and level shifts out of a series, so that they do not mislead a model "
    "for long. Those that recur are let through."};

}  // namespace
}  // namespace foreflow
