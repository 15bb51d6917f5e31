#include <algorithm>

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Anomaly final : public Phased<Anomaly> {
 public:
  void check() const override {
    if (series.wired()) require_same_width(series, in);
  }

  void prepare() override {
    channels_.assign(in.width(), {});
    flagged_ = 0;
  }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      score[n][c] = is_missing(in[n][c]) ? missing : judge(channels_[c], in[n][c] * in[n][c]);
      out[n][c] = is_missing(in[n][c]) ? missing : static_cast<double>(score[n][c] > threshold);
      flagged_ += out[n][c] == 1 ? 1 : 0;
    }
  }

  void state(Archive& archive) override { archive.parts("channel", channels_); }
  void report(Report& report) override { report.figures["flagged"] = flagged_; }
  [[nodiscard]] views::View view() const override {
    return views::Events{&out, &score, threshold, series.wired() ? &series : &in};
  }
  [[nodiscard]] bool channelwise() const override { return true; }

 private:
  struct Channel {
    double seen = 0;
    double power = 0;
    void state(Archive& archive) {
      archive("seen", seen);
      archive("power", power);
    }
  };

  /// Returns the error in standard deviations, and then counts it in.
  double judge(Channel& channel, double square) const {
    const auto warm = static_cast<double>(warm_up);
    const double usual = std::max(channel.power, 1e-120);
    if (square > 0 || channel.seen > 0) ++channel.seen;
    const bool settled = channel.seen > warm;
    // The predictor's first errors are large and say nothing; an anomaly must not hide the next.
    const double span = std::clamp(channel.seen - (warm / 2), 1.0, static_cast<double>(memory));
    channel.power +=
        ((settled ? std::min(square, threshold * threshold * usual) : square) - channel.power) /
        span;
    return settled ? std::sqrt(square / usual) : 0;
  }

  Input in{this, "in", "A predictor's `error`."};
  Input series{this,
               "series",
               "What was predicted, for a page to show in place of the error.",
               {.optional = true}};
  Output out{this, "out", "1 where the score passes the threshold, else 0.", in};
  Output score{this, "score", "The error's size, in standard deviations of the recent errors.", in};
  Number threshold{this,
                   "threshold",
                   "The score above which a frame is flagged.",
                   {.preset = "5", .min = 1.5, .max = 1e6, .live = true}};
  Length memory{
      this, "memory", "Over how long the usual error is measured.", {.preset = "500", .min = 2}};
  Length warm_up{this,
                 "warm_up",
                 "Nothing is flagged for this long after the first error.",
                 {.preset = "100", .min = 2}};
  std::vector<Channel> channels_;
  double flagged_ = 0;
};

const Registration<Anomaly> registration{
    "anomaly", "Detection",
    "Flags frames whose prediction error is unusually large, and reports how many as `flagged`."};

}  // namespace
}  // namespace foreflow
