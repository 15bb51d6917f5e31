#include <algorithm>

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// Its constants were chosen on the tuning files of docs/anomalies.md.
class Stuck final : public Phased<Stuck> {
 public:
  void check() const override { require_one_channel(in); }
  void prepare() override { now_ = {}; }

  void predict(std::size_t n) {
    const double value = in[n][0];
    out[n][0] = missing;
    if (is_missing(value)) return;
    const double kept = 1 - (1 / static_cast<double>(memory));
    const double before = std::exchange(now_.last, value);
    if (value == before) {
      now_.run += 1;
    } else {
      end_run(before, kept);
    }
    // A signal that has hardly ever moved is not stuck, but still.
    constexpr double least_changes = 30;
    const double usual = std::max(2 * now_.longest[1], now_.longest[0]);
    out[n][0] = now_.changes < least_changes ? 0 : now_.run / (1.1 * (usual + 6));
  }

  void state(Archive& archive) override {
    archive("last", now_.last);
    archive("resting", now_.resting);
    archive("run", now_.run);
    archive("changes", now_.changes);
    archive("longest", now_.longest);
  }

 private:
  void end_run(double value, double kept) {
    now_.changes = (kept * now_.changes) + 1;
    double run = std::exchange(now_.run, 0);
    // One long run must not hide the next. Two at one value, as of a solar panel at night, are a
    // habit.
    const double most = 8 + (2 * now_.longest[0]);
    if (run > most && std::exchange(now_.resting, value) != value && now_.changes >= 30) run = most;
    for (double& longest : now_.longest) {
      longest *= kept;
      if (run > longest) std::swap(run, longest);
    }
  }

  Input in{this, "in", "A series; one channel."};
  Output out{this, "out",
             "A score, which is above 1 once the value has stood still for unusually long.", 1};
  Length memory{this,
                "memory",
                "For how many changes a long run is remembered.",
                {.preset = "6400", .min = 128, .max = 1e8}};

  struct {
    double last = missing;
    double resting = missing;  ///< the value of the last very long run
    double run = 0;
    double changes = 0;
    std::array<double, 2> longest{};
  } now_;
};

const Registration<Stuck> registration{
    "stuck", "Detection",
    "Scores how long a series has repeated one value, against its earlier runs."};

}  // namespace
}  // namespace foreflow
