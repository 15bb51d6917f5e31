#pragma once

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "framework/threads/doorbell.hpp"

namespace foreflow {

/// `threads`, or one for each core if that is 0.
inline std::size_t threads_or_cores(std::size_t threads) {
  return threads != 0 ? threads : usable_cores();
}

/// Calls `work(item, thread)` for each of `items`, in any order, on up to `threads` threads, the
/// caller's among them. Throws the first thing that a call has thrown.
template <class Work>
void in_parallel(std::size_t items, std::size_t threads, const Work& work) {
  std::atomic<std::size_t> next = 0;
  std::exception_ptr failure;
  std::once_flag failing;
  const auto serve = [&](std::size_t thread) {
    try {
      for (std::size_t item = next++; item < items; item = next++) work(item, thread);
    } catch (...) {
      next = items;
      std::call_once(failing, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> helpers;
    for (std::size_t t = 1; t < std::min(items, threads); ++t) helpers.emplace_back(serve, t);
    serve(0);
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace foreflow
