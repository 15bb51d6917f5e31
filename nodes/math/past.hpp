#pragma once

#include <bit>
#include <cstring>

#include "framework/node/node.hpp"

namespace foreflow {

/// Most frames in a loop are one number, too short to be worth a call.
inline void copy_frame(std::span<const double> frame, double* to) {
  if (frame.size() == 1) {
    std::memcpy(to, frame.data(), sizeof(double));
  } else {
    std::memcpy(to, frame.data(), frame.size_bytes());
  }
}

/// The last frames of a stream. A missing sample repeats the one before it.
class Past {
 public:
  Past() = default;
  Past(std::size_t frames, std::size_t width)
      : width_(width), size_(frames * width), newest_(size_ - width), samples_(size_) {}

  void push(std::span<const double> frame) {
    const std::size_t last = std::exchange(newest_, next(newest_));
    for (std::size_t c = 0; c < frame.size(); ++c) {
      // As an integer, a sample gets from a store to the next load in half the time, and in a
      // feedback loop that time is the cost.
      constexpr auto infinity =
          std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
      auto bits = std::bit_cast<std::uint64_t>(frame[c]);
      if (bits << 1 > infinity << 1) [[unlikely]] {  // missing
        bits = std::bit_cast<std::uint64_t>(samples_[last + c]);
      }
      std::memcpy(&samples_[newest_ + c], &bits, sizeof bits);
    }
  }

  [[nodiscard]] std::span<const double> oldest() const {
    return {&samples_[next(newest_)], width_};
  }
  /// The frame that was pushed last has age 0.
  [[nodiscard]] std::span<const double> at_age(std::size_t age) const {
    return {&samples_[place(age)], width_};
  }

  void state(Archive& archive) {
    archive("past", size_, [this](std::size_t i) -> double& {
      return samples_[place(i / width_) + (i % width_)];
    });
  }

 private:
  [[nodiscard]] std::size_t next(std::size_t at) const {
    return at + width_ == size_ ? 0 : at + width_;
  }
  [[nodiscard]] std::size_t place(std::size_t age) const {
    const std::size_t back = age * width_;
    return back <= newest_ ? newest_ - back : newest_ + size_ - back;
  }

  std::size_t width_ = 0;
  std::size_t size_ = 0;
  std::size_t newest_ = 0;
  std::vector<double> samples_;
};

}  // namespace foreflow
