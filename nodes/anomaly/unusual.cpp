#include "framework/node/catalog.hpp"
#include "nodes/anomaly/extremes.hpp"
#include "nodes/anomaly/grain.hpp"

namespace foreflow {
namespace {

class Unusual final : public Phased<Unusual> {
 public:
  void check() const override {
    require_one_channel(in);
    require_one_channel(series);
  }
  [[nodiscard]] Demand demand() const override {
    return {250, static_cast<double>((8 * window) + memory) / 4};
  }

  void prepare() override {
    sides_.fill(Extremes(memory, window, margin, rank));
    inputs_ = dsp::Ring(window + 1);
    measures_ = dsp::Ring(window + 1);
    mean_ = {};
    grain_ = Grain(memory);
    seen_ = doubtful_ = 0;
  }

  void predict(std::size_t n) {
    const double value = series[n][0];
    out[n][0] = is_missing(value) ? missing : 0;
    if (!is_ready(value) || is_missing(in[n][0])) return;
    const bool averages = *of != "distance";
    inputs_.push(*of == "size" ? std::abs(in[n][0]) : in[n][0]);
    const double measure = averages ? mean_.update(inputs_, window) : inputs_[0];
    if (averages && inputs_.size() < window) return;
    // A window is judged only against those that it does not overlap.
    measures_.push(measure);
    const bool two_sided = *of == "value" || (*of == "size" && window > 1);
    for (std::size_t side = 0; side < (two_sided ? 2UZ : 1UZ); ++side) {
      const double sign = side == 0 ? 1 : -1;
      if (measures_.size() > window) sides_[side].add(sign * measures_[window]);
      if (!is_missing(value))
        out[n][0] =
            std::max(out[n][0], std::min(sides_[side].score(sign * measure, floor()), most));
    }
  }

  void state(Archive& archive) override {
    archive.parts("side", sides_);
    archive.part("inputs", inputs_);
    archive.part("measures", measures_);
    archive.part("mean", mean_);
    archive.part("grain", grain_);
    archive.counter("seen", seen_, settling + 1);
    archive.counter("doubtful", doubtful_, recovery() + 1);
  }

 private:
  static constexpr std::size_t settling = 20;  // A predictor's first errors say nothing.
  static constexpr double most = 1000;  // The score of a spike on a constant would be boundless.

  /// For so long after a gap, a window or the predictor still reaches across it.
  [[nodiscard]] std::size_t recovery() const { return (2 * window) + 6; }

  /// A guess may stand in through a short gap.
  bool is_ready(double value) {
    doubtful_ -= doubtful_ > 0 ? 1 : 0;
    if (grain_.add(value)) doubtful_ = recovery();
    if (!is_missing(value)) seen_ = std::min(seen_ + 1, settling);
    return seen_ == settling && !grain_.is_in_long_gap();
  }

  /// After a gap, the series may be anywhere in its range.
  [[nodiscard]] double floor() const {
    return grain_.floor(static_cast<double>(window)) + (doubtful_ > 0 ? 1.5 * grain_.range() : 0);
  }

  Input in{this, "in", "A measure of the series, such as its value or a predictor's error."};
  Input series{this, "series", "The series itself, for its range, its rounding and its gaps."};
  Output out{this, "out", "A score, which is above 1 for what is unusual.", 1};
  Choice of{this,
            "of",
            "What is judged: the input's mean over the window, the mean of its size, or the input "
            "as it is, if it is a distance between such windows.",
            {"value", "size", "distance"}};
  Length window{
      this, "window", "How many frames it takes in.", {.preset = "1", .min = 1, .max = 1e6}};
  Number margin{this,
                "margin",
                "By this factor it must pass the record, as measured from what is usual.",
                {.preset = "1.1", .min = 0.1, .max = 100}};
  Count rank{this,
             "rank",
             "Over 3.4 times the peak of this rank is unusual even below the record. Each 32 "
             "frames have one peak.",
             {.preset = "20", .min = 1, .max = 1e6}};
  Length memory{
      this, "memory", "For how long records stand.", {.preset = "6400", .min = 128, .max = 1e8}};

  std::array<Extremes, 2> sides_;  ///< above and below
  dsp::Ring inputs_;
  dsp::Ring measures_;
  dsp::MovingMean mean_;
  Grain grain_;
  std::size_t seen_ = 0;
  std::size_t doubtful_ = 0;
};

const Registration<Unusual> registration{
    "unusual", "Detection",
    "Scores a measure against its own earlier extremes, so that it needs no scale. One wild value "
    "does not blind it."};

}  // namespace
}  // namespace foreflow
