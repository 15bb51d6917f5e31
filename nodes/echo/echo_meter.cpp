#include "framework/node/catalog.hpp"
#include "nodes/echo/delay_finder.hpp"
#include "nodes/echo/geometry.hpp"
#include "nodes/echo/talk_detector.hpp"

namespace foreflow {
namespace {

using dsp::echo::DelayFinder;
using dsp::echo::TalkDetector;
using Talk = TalkDetector::Talk;

/// A segment's energy about its mean, so that an offset does not count. A gap makes it missing.
class Energy {
 public:
  void add(const double* samples, std::size_t stride, std::size_t count) {
    if (count_ == 0) origin_ = *samples;
    double sum = sum_;
    double squares = squares_;
    for (std::size_t n = 0; n < count; ++n) {
      const double deviation = samples[n * stride] - origin_;
      sum += deviation;
      squares += deviation * deviation;
    }
    sum_ = sum;
    squares_ = squares;
    count_ += static_cast<double>(count);
  }

  /// Starts the next segment.
  double take() {
    const double energy = squares_ - (sum_ * sum_ / count_);
    *this = {};
    return std::max(energy, 0.0);
  }

 private:
  double origin_ = 0;
  double sum_ = 0;
  double squares_ = 0;
  double count_ = 0;
};

class EchoMeter final : public Meter {
 public:
  void check() const override {
    require_same_width(cleaned, microphone);
    if (delay.wired()) require_same_width(delay, microphone);
  }

  [[nodiscard]] Demand demand() const override {
    const auto channels = static_cast<double>(microphone.width());
    return {(delay.wired() ? 3 : 11) * channels,
            delay.wired() ? 0 : DelayFinder::numbers(context.rate) * channels};
  }

  void prepare() override {
    segment_ = static_cast<std::size_t>(TalkDetector::segment_seconds *
                                        dsp::echo::working_rate(context.rate));
    references_.assign(reference.width(), {});
    channels_ = std::vector<Channel>(microphone.width());
    for (Channel& channel : channels_) {
      if (!delay.wired())
        channel.finder = std::make_unique<DelayFinder>(context.rate, reference.width());
    }
    frames_ = 0;
    all_ = {};
    quieter_ = 0;
    curve_ = Curve("echo_reduction_db", context.environment->observed);
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames;) {
      const std::size_t count = std::min(frames - n, segment_ - (frames_ % segment_));
      for (std::size_t c = 0; c < references_.size(); ++c)
        references_[c].add(&reference[n][c], references_.size(), count);
      for (std::size_t c = 0; c < channels_.size(); ++c) {
        channels_[c].microphone.add(&microphone[n][c], channels_.size(), count);
        channels_[c].cleaned.add(&cleaned[n][c], channels_.size(), count);
        channels_[c].delay = delay_after(c, n, n + count);
      }
      n += count;
      const std::size_t unscored = std::min(count, skip - std::min<std::size_t>(skip, frames_));
      frames_ += count;
      if (frames_ % segment_ == 0) end_segment();
      curve_.advance(count, unscored, [this] { return far_end_alone().decibels(); });
    }
  }

  void report(Report& report) override {
    const double lag = channels_.front().delay;
    const Tally alone = far_end_alone();
    report.figures[curve_.figure()] = alone.decibels();
    report.figures["scored"] = static_cast<double>(alone.segments * segment_);
    report.figures["echo_delay"] = lag;
    if (lag < 0) {
      report.warnings.push_back(
          fmt::format("the echo comes {} frames before its reference, where no filter can reach; "
                      "delay the microphone by {} frames more (the canceller's 'delay'), and in a "
                      "room by 5 ms on top of that",
                      -lag, 8 - lag));
    } else if (order.given() && lag >= static_cast<double>(order)) {
      report.warnings.push_back(
          fmt::format("the echo comes {} frames after its reference, beyond the filter's {} taps; "
                      "raise 'order', or delay the reference",
                      lag, *order));
    } else if (is_missing(lag) && all_.segments >= 4 * least_segments && !has_removed_something()) {
      report.warnings.emplace_back(
          "no echo of the reference was found, so the meter cannot tell how much was removed; if "
          "there is one, bring the two signals closer in time");
    }
  }

  [[nodiscard]] views::View view() const override {
    return views::Cancelling{&reference, &microphone, &cleaned, &curve_};
  }

 private:
  /// A quarter of a second.
  static constexpr std::size_t least_segments = 8;

  struct Tally {
    void add(const Tally& more) {
      microphone += more.microphone;
      cleaned += more.cleaned;
      segments += more.segments;
    }
    [[nodiscard]] double decibels() const { return 10 * std::log10(microphone / cleaned); }

    double microphone = 0;
    double cleaned = 0;
    std::size_t segments = 0;
  };

  struct Channel {
    Energy microphone;
    Energy cleaned;
    TalkDetector talk;
    std::unique_ptr<DelayFinder> finder;
    double delay = missing;
    Tally alone;
    std::size_t double_talk = 0;  ///< segments
  };

  [[nodiscard]] Tally far_end_alone() const {
    Tally alone;
    for (const Channel& channel : channels_) {
      // Where the near end hardly ever stops, what passes for a pause is mostly its quieter words.
      if (channel.alone.segments >= std::max(least_segments, channel.double_talk / 3))
        alone.add(channel.alone);
    }
    return alone;
  }

  /// A hum has no one delay, and may be a small part of the power. But without it most segments are
  /// quieter, which chance does not achieve.
  [[nodiscard]] bool has_removed_something() const {
    return all_.decibels() >= 1 || 3 * quieter_ > 2 * all_.segments;
  }

  double delay_after(std::size_t c, std::size_t begin, std::size_t end) {
    if (delay.wired()) return delay[end - 1][c];
    DelayFinder& finder = *channels_[c].finder;
    for (std::size_t count = 0; begin < end; begin += count) {
      count = std::min(end - begin, finder.room());
      finder.add(reference[begin].data(), &microphone[begin][c], channels_.size(), count);
    }
    return finder.delay();
  }

  void end_segment() {
    double far = 0;
    for (Energy& energy : references_) far += std::fmax(energy.take(), 0);
    for (Channel& channel : channels_) {
      const double before = channel.microphone.take();
      const double after = channel.cleaned.take();
      const bool is_whole = !is_missing(before + after);
      const double lag = channel.delay / static_cast<double>(segment_);
      const Talk talk = channel.talk.classify(far, is_whole ? before : 0, after, lag);
      if (!is_whole || frames_ - segment_ < skip) continue;
      all_.add({before, after, 1});
      if (after < before) ++quieter_;
      if (talk == Talk::alone_at_last) channel.alone = {};
      if (talk == Talk::far_end_alone) channel.alone.add({before, after, 1});
      if (talk == Talk::both_ends) ++channel.double_talk;
    }
  }

  Input reference{this, "reference", "What causes the echo or noise."};
  Input microphone{this, "microphone", "The signal before cancelling."};
  Input cleaned{this, "cleaned", "The signal after it."};
  Input delay{this, "delay", "From an `echo_delay`, to save searching again.", {.optional = true}};
  Length order{this, "order",
               "The length of a filter that cannot move, to warn of an echo beyond it."};
  Length skip{this, "skip", "Frames left unscored at the start.", {.preset = "0"}};

  std::size_t segment_ = 1;  ///< in frames
  std::vector<Energy> references_;
  std::vector<Channel> channels_;
  std::size_t frames_ = 0;
  Tally all_;
  std::size_t quieter_ = 0;  ///< of those segments
  Curve curve_;
};

const Registration<EchoMeter> registration{
    "echo_meter", "Echo",
    "Scores a canceller where the far end is alone: `echo_reduction_db`, over `scored` frames, and "
    "`echo_delay` in frames. A figure that it cannot tell is missing."};

}  // namespace
}  // namespace foreflow
