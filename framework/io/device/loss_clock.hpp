#pragma once

#include <algorithm>
#include <limits>
#include <utility>

namespace foreflow::io {

/// Works out how much sound a device has lost from how late its callbacks are. Drivers do not say
/// how much, and they may report a loss a few callbacks afterwards, or never. Times are in seconds.
class LossClock {
 public:
  /// Callbacks that are later than `most_late` have lost sound, reported or not.
  explicit LossClock(double most_late = std::numeric_limits<double>::infinity())
      : most_late_(most_late) {}

  /// The time lost before a callback that moves `duration` of sound, `interval` after the last.
  double lost(double interval, double duration, bool reported) {
    late_ = std::max(late_ + interval - (slowest_pace * duration), 0.0);
    return reported || late_ > most_late_ ? std::exchange(late_, 0) : 0;
  }

 private:
  /// A device whose clock is merely slow must not seem to fall ever further behind.
  static constexpr double slowest_pace = 1.1;

  double most_late_;
  double late_ = 0;
};

}  // namespace foreflow::io
