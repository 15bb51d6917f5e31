#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

namespace foreflow::dsp::echo {

/// Tells in which segments of sound the far end talks alone. That is so where the reference was
/// loud one echo delay earlier, and where neither the microphone nor the cleaned signal is much
/// louder, relative to the reference, than it has lately been at its quietest. The first test is
/// Geigel's, and no canceller can sway it. The second finds a talker who is quieter than the echo.
class TalkDetector {
 public:
  enum class Talk : std::uint8_t {
    no_far_end,
    both_ends,
    far_end_alone,
    /// Alone, and so much quieter than before that what passed for alone until now is in doubt.
    alone_at_last
  };

  static constexpr double segment_seconds = 0.032;

  /// Takes the energies of a segment. `delay` is in segments, and missing if no echo is known.
  Talk classify(double reference, double microphone, double cleaned, double delay) {
    std::ranges::rotate(references_, references_.end() - 1);
    references_.front() = reference;
    total_ += reference;
    ++count_;
    const bool is_known = delay > -1 && delay < static_cast<double>(references_.size() - 1);
    const auto age = static_cast<std::size_t>(is_known ? delay : 0);
    if (std::abs(static_cast<int>(age - std::exchange(age_, age))) > 1) cleaned_floor_ = {};
    const double cause = std::max(references_[age], references_[age + 1]);
    envelope_ = std::max(cause, reverberation * envelope_);
    if (cause <= least_activity * total_ / count_ || microphone == 0) return Talk::no_far_end;

    // This floor starts early, in case the near end is talking by the time the delay is known.
    const double excess = cleaned_floor_.excess(cleaned / envelope_);
    if (!is_known) return Talk::no_far_end;
    const bool is_talk =
        microphone_floor_.excess(microphone / envelope_) > margin || excess > margin;
    held_ = is_talk ? hangover : std::max(held_ - 1, 0);
    if (held_ > 0) return Talk::both_ends;
    const bool is_afresh = alone_cleaned_ > margin * cleaned_floor_.level * alone_envelope_;
    if (is_afresh) alone_cleaned_ = alone_envelope_ = 0;
    alone_cleaned_ += cleaned;
    alone_envelope_ += envelope_;
    return is_afresh ? Talk::alone_at_last : Talk::far_end_alone;
  }

 private:
  // These were chosen on the cases that docs/cancelling.md tells of.
  static constexpr double reverberation = 0.5;   ///< the part of an echo that a segment leaves
  static constexpr double least_activity = 0.3;  ///< of the reference's mean energy
  static constexpr double margin = 30;
  static constexpr int hangover = 10;  ///< segments, so that a word is left out whole

  /// Follows a low quantile, falling by up to 1.5 dB in a segment and rising by 4 dB in a second.
  struct Floor {
    /// Takes a value, and returns how many times the floor that is.
    double excess(double value) {
      level = level > 0 ? std::clamp(value, 0.7 * level, 1.03 * level) : value;
      return value > 0 ? value / level : 0;
    }

    double level = 0;
  };

  std::array<double, 32> references_{};  ///< the newest first
  double total_ = 0;
  double count_ = 0;
  double envelope_ = 0;
  Floor microphone_floor_;
  Floor cleaned_floor_;
  // Summed over the segments in which the far end was alone.
  double alone_cleaned_ = 0;
  double alone_envelope_ = 0;
  std::size_t age_ = 0;  ///< the delay that the floor was measured with
  int held_ = 0;
};

}  // namespace foreflow::dsp::echo
