#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>

#include "framework/base/aligned.hpp"

namespace foreflow {

/// How many cores this process may run on.
std::size_t usable_cores();

/// Lets threads wait for a condition on lock-free data: briefly spinning, then asleep.
class alignas(cache_line) Doorbell {
 public:
  /// Spinning only helps while the thread that will ring has a core of its own.
  explicit Doorbell(std::size_t threads) : spin_(threads <= usable_cores() ? 40 : 0) {}

  template <class Condition>
  void wait_until(Condition holds) {
    if (holds()) return;
    const auto deadline = std::chrono::steady_clock::now() + spin_;
    while (std::chrono::steady_clock::now() < deadline) {
      if (holds()) return;
    }
    std::unique_lock lock(mutex_);
    sleepers_.fetch_add(1);
    wake_.wait(lock, holds);
    sleepers_.fetch_sub(1);
  }

  /// Call after making a condition true.
  void ring() {
    // A read-modify-write, so that either we see the sleeper or the sleeper sees our change.
    if (sleepers_.fetch_add(0) == 0) return;
    const std::scoped_lock lock(mutex_);
    wake_.notify_all();
  }

 private:
  std::atomic<int> sleepers_ = 0;
  std::chrono::microseconds spin_;
  std::mutex mutex_;
  std::condition_variable wake_;
};

}  // namespace foreflow
