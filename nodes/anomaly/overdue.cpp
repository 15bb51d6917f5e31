#include <algorithm>
#include <array>

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// Its constants were chosen on made-up machines that switch on and off.
class Overdue final : public Phased<Overdue> {
 public:
  void check() const override { require_one_channel(in); }
  void prepare() override { now_ = {}; }

  void predict(std::size_t n) {
    const double value = in[n][0];
    out[n][0] = missing;
    if (is_missing(value)) return;
    now_.seen = std::min(now_.seen + 1, static_cast<double>(memory));
    now_.mean += (value - now_.mean) / now_.seen;
    const double deviation = value - now_.mean;
    now_.spread += (std::abs(deviation) - now_.spread) / now_.seen;
    now_.waited += 1;
    // It must get well past the mean, so that noise makes no turns.
    if (now_.side * deviation < -now_.spread / 3) turn();
    const auto [shortest, longest] = std::ranges::minmax(now_.cycles);
    const bool is_regular = shortest >= least_cycle && longest < 1.25 * shortest;
    // One alarm is enough, and the next fault must not be hidden.
    const double lateness = is_regular ? now_.waited / (1.5 * longest) : 0;
    out[n][0] = lateness < 1.5 ? lateness : 0;
  }

  void state(Archive& archive) override {
    archive("seen", now_.seen);
    archive("mean", now_.mean);
    archive("spread", now_.spread);
    archive("side", now_.side);
    archive("waited", now_.waited);
    archive("half", now_.half);
    archive("cycles", now_.cycles);
  }

 private:
  static constexpr double least_cycle = 16;  // frames; noise can seem regular in shorter ones

  void turn() {
    now_.side = -now_.side;
    std::ranges::rotate(now_.cycles, now_.cycles.end() - 1);
    now_.cycles.front() = now_.waited + std::exchange(now_.half, now_.waited);
    now_.waited = 0;
  }

  Input in{this, "in", "A series; one channel."};
  Output out{this, "out", "A score, which is above 1 after a cycle and a half with no turn.", 1};
  Length memory{this, "memory", "Over how long the mean is taken.", {.preset = "6400", .min = 16}};

  struct {
    double seen = 0;
    double mean = 0;
    double spread = 0;
    double side = 1;  ///< of the mean
    double waited = 0;
    double half = 0;  ///< how long it stayed on the other side
    /// The length of the cycle at each of the last turns. They span more than a working week of
    /// days.
    std::array<double, 12> cycles{};
  } now_;
};

const Registration<Overdue> registration{
    "overdue", "Detection",
    "Scores how long a series that swings regularly about its mean has stayed on one side."};

}  // namespace
}  // namespace foreflow
