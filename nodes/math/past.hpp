#pragma once

#include <bit>
#include <cstring>

#include "framework/node/elementwise.hpp"

namespace foreflow {

/// The last frames of a stream, one after another. A missing sample repeats the one before it.
class Past {
 public:
  /// The size of a past that remembers so many samples.
  static double numbers(double samples) { return (1.25 * samples) + batch_numbers; }

  Past() = default;
  Past(std::size_t frames, std::size_t width)
      : width_(width),
        size_(frames * width),
        batch_(std::max<std::size_t>(batch_numbers / width, 1)),
        end_(size_),
        samples_(size_ + std::max(batch_ * width, size_ / 4)) {}

  void push(std::span<const double> frames) {
    double* to = extend(frames.size());
    for (std::size_t c = 0; c < frames.size(); ++c) {
      // As an integer, a sample gets from a store to the next load in half the time, and in a
      // feedback loop that time is the cost.
      constexpr auto infinity =
          std::bit_cast<std::uint64_t>(std::numeric_limits<double>::infinity());
      auto bits = std::bit_cast<std::uint64_t>(frames[c]);
      if (bits << 1 > infinity << 1) [[unlikely]] {  // missing
        bits = std::bit_cast<std::uint64_t>((to - width_)[c]);
      }
      std::memcpy(to + c, &bits, sizeof bits);
    }
  }

  /// Pushes a block in batches, and calls `visit(n, count, x)` for each. `x` points to frame n,
  /// with the remembered frames before it and the rest of the batch after it.
  template <class Visit>
  void push(const Input& in, std::size_t frames, Visit visit) {
    for (std::size_t n = 0; n < frames; n += batch_) {
      const std::size_t count = std::min(batch_, frames - n);
      const std::span<const double> batch(in[n].data(), count * width_);
      if (count_missing(batch) == 0) {
        std::ranges::copy(batch, extend(batch.size()));
      } else {
        push(batch);
      }
      visit(n, count, next() - batch.size());
    }
  }

  /// Just past the frame that was pushed last.
  [[nodiscard]] const double* next() const { return samples_.data() + end_; }

  void state(Archive& archive) {
    archive("past", size_, [this](std::size_t i) -> double& {
      return samples_[end_ - (((i / width_) + 1) * width_) + (i % width_)];
    });
  }

 private:
  static constexpr std::size_t batch_numbers = 1024;

  double* extend(std::size_t count) {
    if (end_ + count > samples_.size()) [[unlikely]] {
      std::copy(next() - size_, next(), samples_.data());
      end_ = size_;
    }
    return samples_.data() + std::exchange(end_, end_ + count);
  }

  std::size_t width_ = 0;
  std::size_t size_ = 0;
  std::size_t batch_ = 0;  ///< in frames
  std::size_t end_ = 0;
  std::vector<double> samples_;
};

}  // namespace foreflow
