#pragma once

#include <span>
#include <vector>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// Keeps predictions within the signal's recent range while it is missing. A model that is then fed
/// its own output may well be unstable.
class GapGuard {
 public:
  /// The frames that count as recent: 32 ms of sound, and 512 of anything slower.
  static std::size_t memory(double rate);

  GapGuard() = default;
  /// Unless it `limits`, it only keeps the recent frames, by which a forecast is bounded too.
  GapGuard(std::size_t channels, double rate, bool limits);

  /// For one frame, before its truth is known, and after.
  void limit(double* prediction) const;
  void observe(const double* truth);
  /// Both for each of many frames. `errors`, unless null, are put right too.
  void run(const double* truths, double* predictions, double* errors, std::size_t frames);

  /// Whether the last frame had a missing sample.
  [[nodiscard]] bool is_active() const { return in_gaps_ > 0; }

  /// Every number starts as NaN.
  void state(Archive& archive);

 private:
  struct Gap {
    double length;  ///< so far; NaN outside a gap
    double low;
    double high;
  };

  void open(std::size_t channel);
  void remember(std::span<const double> samples);

  std::vector<Gap> gaps_;
  std::vector<double> recent_;  ///< a ring of frames
  bool limits_ = true;
  std::size_t oldest_ = 0;
  std::size_t in_gaps_ = 0;
};

}  // namespace foreflow::dsp
