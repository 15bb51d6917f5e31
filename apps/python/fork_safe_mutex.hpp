#pragma once

#include <mutex>

namespace foreflow::python {

/// `fork` waits until it is free, so a child finds it free, and what it guards at rest.
/// Whoever holds it must not wait for the GIL.
class ForkSafeMutex : public std::mutex {
 public:
  ForkSafeMutex();
  ForkSafeMutex(const ForkSafeMutex&) = delete;
  ForkSafeMutex& operator=(const ForkSafeMutex&) = delete;
  ~ForkSafeMutex();
};

}  // namespace foreflow::python
