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
    const double return_share =
        now_.jumps > 1 ? now_.spikes / (now_.jumps - 1) : expect.as<double>();
    offset[n][0] = (now_.shift[0] - now_.shift[1]) - (return_share * fresh_jump);
  }

  void state(Archive& archive) override {
    archive("last", now_.last);
    archive("gap", now_.gap);
    archive("seen", now_.seen);
    archive("largest", now_.largest);
    archive("jump", now_.jump);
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
    const double before = shifted(now_.last, now_.shift);
    now_.seen += 1;
    now_.since_jump += 1;
    now_.largest *= 1 - (1 / static_cast<double>(memory));
    // A few steps say little about those to come.
    const bool jumps = now_.seen > 3 && size > ratio * now_.largest * std::max(1.0, 20 / now_.seen);
    const double left = std::abs(shifted(value, now_.earlier_shift) - before);
    if (now_.jump != 0 && std::abs(step + now_.jump) < std::abs(now_.jump) / 4 &&
        left < std::abs(step) / 4) {
      now_.shift = now_.earlier_shift;
      now_.spikes += now_.since_jump == 1 ? 1 : 0;
      now_.jump = 0;
      return 0;
    }
    if (!jumps) {
      now_.largest = std::max(now_.largest, size);
      return 0;
    }
    now_.largest = now_.largest > 0 ? std::min(size, growth * now_.largest) : size;
    now_.earlier_shift = std::exchange(now_.shift, {value, before});
    now_.since_jump = 0;
    now_.jumps += 1;
    return now_.jump = step;
  }

  Input in{this, "in", "A series; one channel."};
  Output out{this, "out", "The series, as if it had not jumped.", 1};
  Output offset{this, "offset", "What to add to a forecast of `out` for one of `in`.", 1};
  Number ratio{this,
               "ratio",
               "A jump is a step of this many times the largest of late.",
               {.preset = "10", .min = 2, .max = 1e30}};
  Number growth{this,
                "growth",
                "A jump raises that largest step by up to this factor, so that jumps which recur "
                "are let through.",
                {.preset = "2", .min = 1, .max = 1e30}};
  Choice expect{this,
                "expect",
                "What the first jump is taken for, until the next frame tells.",
                {"shift", "spike"}};
  Length memory{
      this, "memory", "Over how long a step is remembered.", {.preset = "3000", .min = 2}};

  struct {
    double last = missing;
    double gap = 0;
    double seen = 0;
    double largest = 0;
    double jump = 0;  ///< the last one, until it has come back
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
