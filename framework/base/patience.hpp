#pragma once

#include <algorithm>
#include <atomic>
#include <chrono>
#include <string_view>

#include "framework/base/error.hpp"

namespace foreflow {

/// How a run that is ending tells that to whatever waits for the outside world.
struct StopFlags {
  /// Sources are to stop waiting; what has been read is still delivered.
  std::atomic<bool> stopping = false;
  /// The user has asked for the end, so sinks wait only for readers that are still reading.
  std::atomic<bool> hurried = false;
  /// The run has been given up, so sinks are to stop waiting too.
  std::atomic<bool> failed = false;
};

/// One spell of waiting for a reader that takes nothing.
class Patience {
 public:
  explicit Patience(const StopFlags& flags) : flags_(flags) {}

  /// Call after each short wait that brought no progress. Fails once it is time to give up.
  void spend(std::string_view reader) {
    constexpr std::chrono::seconds grace{3};  // a stopped service is killed after 10 s or more
    const auto now = std::chrono::steady_clock::now();
    if (flags_.hurried) deadline_ = std::min(deadline_, now + grace);
    if (flags_.failed || now > deadline_) {
      fail("the reader of {} has stalled, and has not had everything", reader);
    }
  }

  void renew() { deadline_ = Time::max(); }

 private:
  using Time = std::chrono::steady_clock::time_point;

  const StopFlags& flags_;
  Time deadline_ = Time::max();
};

}  // namespace foreflow
