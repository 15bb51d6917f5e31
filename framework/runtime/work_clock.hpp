#pragma once

#include <algorithm>
#include <ctime>

#include "framework/node/node.hpp"

namespace foreflow {

/// Times the work of the calling thread, without the time for which that was off its core. The
/// thread's own clock takes a system call, so it is read only after a lap long enough to hide a
/// switch.
class WorkClock {
 public:
  /// The work since the last lap, or since the clock was made.
  Clock::duration lap() {
    const Clock::time_point before = std::exchange(last_, Clock::now());
    const Clock::duration lap = last_ - before;
    if (lap < std::chrono::microseconds(100)) return lap;
    const Clock::duration earlier = std::exchange(off_core_, off_core_at(last_));
    return lap - std::clamp(off_core_ - earlier, Clock::duration::zero(), lap);
  }

 private:
  static Clock::duration off_core_at(Clock::time_point now) {
    timespec worked{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &worked);
    return now.time_since_epoch() - std::chrono::seconds(worked.tv_sec) -
           std::chrono::nanoseconds(worked.tv_nsec);
  }

  Clock::duration off_core_ = off_core_at(Clock::now());
  Clock::time_point last_ = Clock::now();
};

}  // namespace foreflow
