#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Hold final : public Phased<Hold> {
 public:
  void check() const override { require_one_channel(in); }
  void prepare() override { now_ = {}; }

  void predict(std::size_t n) {
    const double value = in[n][0];
    if (is_missing(value)) {
      now_.gap += 1;
      out[n][0] = now_.gap <= now_.habit ? now_.last : missing;
      return;
    }
    // Three gaps of one length in a row are no chance.
    now_.alike = now_.gap == std::exchange(now_.gap_before, now_.gap) ? now_.alike + 1 : 1;
    if (now_.alike >= 3) now_.habit = now_.gap;
    now_.gap = 0;
    out[n][0] = now_.last = value;
  }

  void state(Archive& archive) override {
    archive("last", now_.last);
    archive("gap", now_.gap);
    archive("gap_before", now_.gap_before);
    archive("alike", now_.alike);
    archive("habit", now_.habit);
  }

 private:
  Input in{this, "in", "A series; one channel."};
  Output out{this, "out", "The same, with only the gaps that break its habit.", 1};

  struct {
    double last = missing;
    double gap = 0;
    double gap_before = 0;
    double alike = 0;
    double habit = 0;  ///< the usual gap between two values
  } now_;
};

const Registration<Hold> registration{
    "hold", "Forecasting",
    "Repeats each value of a series that has one only in every so many frames, until the next is "
    "due."};

}  // namespace
}  // namespace foreflow
