#pragma once

#include <span>
#include <vector>

#include "framework/io/range_coder.hpp"

namespace foreflow::io {

/// The values that a run of integer samples may take, in rising order. They are evenly spaced, as
/// when low bits are unused, or else listed, as when sound was amplified after it was recorded.
class Alphabet {
 public:
  /// Every value of so many bits.
  explicit Alphabet(std::size_t bits);
  /// The one that codes these samples in the fewest bits, its own included. There must be some.
  static Alphabet of(std::span<const std::int32_t> samples, std::size_t bits);

  /// Writes it, or replaces it by what is read. Returns false if that is no alphabet of these bits,
  /// or lists more values than there are `samples`.
  bool code(RangeCoder& coder, std::size_t samples);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  /// Any two values differ by a multiple of this.
  [[nodiscard]] std::int64_t step() const { return step_; }
  [[nodiscard]] std::int64_t operator[](std::uint64_t rank) const {
    return lowest_ + (step_ * static_cast<std::int64_t>(listed_.empty() ? rank : listed_[rank]));
  }
  /// The rank of the nearest value.
  [[nodiscard]] std::uint64_t nearest(double value) const;

 private:
  bool code_list(RangeCoder& coder, std::size_t samples, std::uint64_t places);
  [[nodiscard]] double bits_saved(std::span<const std::int32_t> samples) const;

  std::size_t bits_;
  std::int64_t lowest_;
  std::int64_t step_ = 1;
  std::uint64_t size_;
  std::vector<std::uint32_t> listed_;  ///< in steps above the lowest
};

}  // namespace foreflow::io
