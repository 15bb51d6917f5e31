#include "framework/node/catalog.hpp"
#include "nodes/echo/delay_finder.hpp"
#include "nodes/echo/path_tracker.hpp"

namespace foreflow {
namespace {

using dsp::echo::Geometry;
using dsp::echo::PathTracker;

class Fdkf final : public Phased<Fdkf> {
 public:
  void check() const override {
    if (delay.wired() && delay.width() > 1) require_same_width(delay, target);
  }

  [[nodiscard]] Demand demand() const override {
    const Geometry sizes = geometry();
    const auto paths = static_cast<double>(in.width() * target.width());
    return {paths * (30 + static_cast<double>(sizes.partitions)),
            paths * static_cast<double>(longest_delay() + (7 * sizes.taps) + (70 * sizes.block))};
  }

  void prepare() override {
    trackers_.clear();
    for (std::size_t c = 0; c < target.width(); ++c) {
      trackers_.push_back(std::make_unique<PathTracker>(PathTracker::Settings{
          geometry(), in.width(), longest_delay(), follows_drift(), saturation}));
    }
    weights_.assign(weights.width, 0);
    weights_are_stale_ = false;
  }

  void predict(std::size_t n) {
    write_weights(n, 1);
    for (std::size_t c = 0; c < trackers_.size(); ++c) {
      trackers_[c]->take(in[n].data(), 1);
      out[n][c] = trackers_[c]->prediction();
    }
  }

  void learn(std::size_t n) { observe(n, 1); }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames;) {
      const std::size_t count = std::min(frames - n, trackers_.front()->room());
      write_weights(n, count);
      for (const auto& tracker : trackers_) tracker->take(in[n].data(), count);
      observe(n, count);
      n += count;
    }
  }

  void state(Archive& archive) override {
    for (std::size_t c = 0; c < trackers_.size(); ++c)
      archive.part(std::to_string(c), *trackers_[c]);
    for (const auto& tracker : trackers_) {
      if (tracker->room() != trackers_.front()->room()) refuse({}, "its channels are out of step");
    }
    weights_are_stale_ = true;
  }

  void report(Report& report) override {
    if (follows_drift()) report.gauges["drift_ppm"] = 1e6 * trackers_.front()->drift();
    if (delay.wired()) report.gauges["lag"] = static_cast<double>(trackers_.front()->lag());
    if (report.detail == Report::Detail::figures) return;
    report.traces["weights"].resize(geometry().taps * in.width());
    trackers_.front()->read_weights(report.traces["weights"]);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &target, .prediction = &out};
  }

 private:
  static constexpr double usual_step = 0.3;

  [[nodiscard]] Geometry geometry() const { return {context.rate, order}; }
  [[nodiscard]] bool follows_drift() const { return drift && geometry().is_sound; }
  [[nodiscard]] std::size_t longest_delay() const {
    return delay.wired() ? dsp::echo::DelayFinder::latest(context.rate) : 0;
  }
  /// To copy a whole room's taps in every frame would cost far more than to learn them.
  [[nodiscard]] std::size_t weight_count() const {
    const std::size_t taps = order > 0 ? *order : Geometry::short_taps;
    return std::min(taps * in.width() * target.width(), limits::stream_width + 1);
  }

  void observe(std::size_t first, std::size_t count) {
    const std::size_t width = trackers_.size();
    const double agility = freeze ? 0 : step / usual_step;
    for (std::size_t c = 0; c < width; ++c) {
      PathTracker& tracker = *trackers_[c];
      tracker.observe(&target[first][c], &out[first][c], width, count);
      if (tracker.room() > 0) continue;
      tracker.end_block(delay.wired() ? delay[first + count - 1][c % delay.width()] : missing,
                        agility);
      weights_are_stale_ = true;
    }
    if (!error.wanted()) return;
    const double* targets = target[first].data();
    std::transform(targets, targets + (count * width), out[first].data(), error[first].data(),
                   std::minus());
  }

  void write_weights(std::size_t first, std::size_t count) {
    if (!weights.wanted()) return;
    if (std::exchange(weights_are_stale_, false)) {
      const std::size_t each = weights_.size() / trackers_.size();
      for (std::size_t c = 0; c < trackers_.size(); ++c) {
        trackers_[c]->read_weights(std::span(weights_).subspan(c * each, each));
      }
    }
    for (std::size_t n = first; n < first + count; ++n)
      std::ranges::copy(weights_, weights[n].begin());
  }

  Input in{this, "in", "What to predict from: x(n), x(n-1), ... of all its channels."};
  Input target{this,
               "target",
               "What to predict; each channel has a filter of its own.",
               {.phase = Phase::second}};
  Input delay{this,
              "delay",
              "How many frames after `in` the response begins, as `echo_delay` finds it. The taps "
              "move there.",
              {.phase = Phase::second, .optional = true}};
  Output out{this, "out", "The part of the target that `in` causes, without any offset.", target};
  Output error{
      this, "error", "The target minus that.", target, {.phase = Phase::second, .on_demand = true}};
  Output weights{
      this,
      "weights",
      "The taps of each input in turn, for each target: `order` of them, or else the first 256.",
      [this] { return weight_count(); },
      {.on_demand = true}};
  Length order{
      this,
      "order",
      "The least number of frames that it spans. 0 is at least 256 ms of sound, and 256 frames of "
      "anything else.",
      {.preset = "0", .min = 0, .max = 1e12}};
  Number step{this,
              "step",
              "How fast the response is expected to change. Less is more exact on one that stays; "
              "0 stops learning.",
              {.preset = "0.3", .min = 0, .max = 100, .live = true, .meaning = meanings::step}};
  Flag drift{
      this, "drift", "Follow a sound whose clock runs faster or slower.", {.preset = "false"}};
  Flag saturation{this, "saturation", "Learn how `in` is clipped on its way.", {.preset = "false"}};
  Flag freeze{this,
              "freeze",
              "Stop learning.",
              {.preset = "false", .live = true, .meaning = meanings::freeze}};

  std::vector<std::unique_ptr<PathTracker>> trackers_;
  std::vector<double> weights_;
  bool weights_are_stale_ = false;
};

const Registration<Fdkf> registration{
    "fdkf", "Echo",
    "A long adaptive filter with no latency: a partitioned frequency-domain Kalman filter."};

}  // namespace
}  // namespace foreflow
