#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <functional>
#include <future>

#include "framework/base/descriptor.hpp"

namespace foreflow {

/// Does long tasks on up to so many threads, and hands their results to the caller's thread in the
/// order in which the tasks were added. Any call may throw what a task has thrown.
template <class Result>
class InOrder {
 public:
  /// `meanwhile` is called many times a second while the caller is kept waiting.
  InOrder(std::size_t threads, std::function<void(Result)> deliver, std::function<void()> meanwhile)
      : threads_(threads), deliver_(std::move(deliver)), meanwhile_(std::move(meanwhile)) {}
  InOrder(const InOrder&) = delete;
  InOrder& operator=(const InOrder&) = delete;
  ~InOrder() { cancelled_ = true; }

  /// Waits for a free thread. `task(cancelled)` should end soon after that flag is set.
  template <class Task>
  void add(Task task) {
    wait_for_all_but(threads_ - 1);
    running_.push_back(std::async(std::launch::async, std::move(task), std::cref(cancelled_)));
  }

  /// Delivers what is ready, and does not wait.
  void poll() {
    while (!running_.empty() && deliver_first_within(0)) {
    }
  }

  void drain() { wait_for_all_but(0); }

 private:
  void wait_for_all_but(std::size_t count) {
    for (; running_.size() > count; meanwhile_()) deliver_first_within(patience_ms);
  }

  bool deliver_first_within(int milliseconds) {
    const auto status = running_.front().wait_for(std::chrono::milliseconds(milliseconds));
    if (status != std::future_status::ready) return false;
    std::future<Result> first = std::move(running_.front());
    running_.pop_front();
    deliver_(first.get());
    return true;
  }

  std::size_t threads_;
  std::function<void(Result)> deliver_;
  std::function<void()> meanwhile_;
  std::atomic<bool> cancelled_ = false;
  std::deque<std::future<Result>> running_;  ///< Destroying one waits for its task.
};

}  // namespace foreflow
