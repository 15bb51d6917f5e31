#pragma once

#include <poll.h>
#include <unistd.h>

#include <utility>

namespace foreflow {

/// Owns a file descriptor.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (number_ >= 0) close(number_);
  }

  [[nodiscard]] int get() const { return number_; }
  explicit operator bool() const { return number_ >= 0; }

 private:
  int number_;
};

/// How long a source or sink may block before it looks whether the run is being stopped.
inline constexpr int patience_ms = 50;

/// Whether `events` (or a hang-up) occurred on `descriptor` in time.
inline bool ready(int descriptor, short events, int milliseconds = patience_ms) {
  pollfd request{descriptor, events, 0};
  return poll(&request, 1, milliseconds) > 0;
}

}  // namespace foreflow
