#pragma once

#include "framework/base/archive.hpp"
#include "framework/node/port.hpp"
#include "nodes/echo/geometry.hpp"

namespace foreflow::dsp::echo {

/// Keeps a wrong estimate of the echo from doing harm, in two ways.
///
/// A filter that has no echo to find still fits a little of the talker. So nothing is subtracted
/// until a cumulative sum (Page, 1954) shows that doing so makes the signal quieter.
///
/// A filter is wrong for a while when the path changes. So the result has a budget of energy, which
/// the microphone fills, and a frame that would overdraw it is left as it is.
class Guard {
 public:
  explicit Guard(double rate)
      : segment_(static_cast<std::size_t>(segment_seconds * working_rate(rate))),
        kept_(1 - (1 / (budget_seconds * working_rate(rate)))) {}

  double clean(double microphone, double estimate) {
    const double cleaned = microphone - estimate;
    if (is_missing(cleaned)) return microphone;
    test(microphone, cleaned);
    const double budget = (kept_ * budget_) + (most_gain * microphone * microphone);
    const double result = trust_ > 0 && cleaned * cleaned <= budget ? cleaned : microphone;
    budget_ = budget - (result * result);
    return result;
  }

  void state(Archive& archive) {
    archive("last", last_);
    archive("energies", energies_);
    archive("evidence", evidence_);
    archive("trust", trust_);
    archive("budget", budget_);
    archive.counter("done", done_, segment_);
  }

 private:
  static constexpr double segment_seconds = 0.016;
  /// A talker can partly cancel the echo at the microphone, so some gain must be allowed. With
  /// these two, 100 ms stay within 3 dB, unless the microphone dies away faster than in a living
  /// room. Double talk can lose 5 dB of a 36 dB reduction.
  static constexpr double budget_seconds = 0.007;
  static constexpr double most_gain = 1.5;
  /// A segment gives evidence from -1 to 1: 0.5 if it gets 5 dB quieter. Chance gave under 2.
  static constexpr double enough_evidence = 2;
  static constexpr double most_evidence = 10;

  /// On differences, which an offset or a slow trend does not swamp.
  void test(double microphone, double cleaned) {
    const double before = microphone - std::exchange(last_[0], microphone);
    const double after = cleaned - std::exchange(last_[1], cleaned);
    energies_[0] += before * before;
    energies_[1] += after * after;
    if (++done_ < segment_) return;
    const double sum = energies_[0] + energies_[1];
    if (sum > 0)
      evidence_ = std::clamp(evidence_ + ((energies_[0] - energies_[1]) / sum), 0.0, most_evidence);
    if (evidence_ == 0 || evidence_ > enough_evidence) trust_ = evidence_;
    energies_ = {};
    done_ = 0;
  }

  std::size_t segment_;  ///< in frames
  double kept_;
  // Of the microphone, and of the cleaned signal.
  std::array<double, 2> last_{};
  std::array<double, 2> energies_{};
  double evidence_ = 0;
  double trust_ = 0;  ///< not 0 from when the evidence is enough until it is gone
  double budget_ = 0;
  std::size_t done_ = 0;  ///< frames of this segment
};

}  // namespace foreflow::dsp::echo
