#pragma once

#include <cstring>

#include "framework/core/node.hpp"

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
    if (frame.size() == 1 && !is_missing(frame[0])) [[likely]] {
      return copy_frame(frame, &samples_[newest_]);
    }
    for (std::size_t c = 0; c < frame.size(); ++c) {
      samples_[newest_ + c] = is_missing(frame[c]) ? samples_[last + c] : frame[c];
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
