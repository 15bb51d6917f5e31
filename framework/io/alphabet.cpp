#include "framework/io/alphabet.hpp"

#include <array>
#include <bit>
#include <cmath>
#include <numeric>

namespace foreflow::io {
namespace {

/// The spacing of a list is in units of this part of a step.
constexpr std::uint64_t fine = 1 << 16;
constexpr std::uint64_t most_spacing = (std::uint64_t{1} << 32) - 1;

/// The gain that would explain the gaps in a list. It is measured in the middle, where few values
/// are left out by chance.
std::uint64_t spacing_of(std::span<const std::uint32_t> listed) {
  listed = listed.subspan(listed.size() / 4, (listed.size() + 1) / 2);
  if (listed.size() < 2) return fine;
  const std::uint64_t span = fine * (listed.back() - listed.front());
  std::uint64_t spacing = span / (listed.size() - 1);
  for (int round = 0; round < 3; ++round) {
    std::uint64_t strides = 0;
    for (std::size_t i = 1; i < listed.size(); ++i) {
      const std::uint64_t gap = fine * (listed[i] - listed[i - 1]);
      strides += std::max<std::uint64_t>(1, (gap + (spacing / 2)) / spacing);
    }
    spacing = span / strides;
  }
  return std::min(spacing, most_spacing);
}

/// Positive numbers as Elias's gamma code (1975), in which every bit is learned.
class AdaptiveNumber {
 public:
  std::uint64_t code(RangeCoder& coder, std::uint64_t number) {
    std::size_t length = 0;
    while (length < longer_.size() && longer_[length].code(coder, number >> (length + 1) != 0)) {
      ++length;
    }
    // Long numbers seldom recur, so their low bits are not worth learning.
    const std::size_t plain = length - std::min<std::size_t>(length, 10);
    std::vector<AdaptiveBit>& digits = digits_[length];
    digits.resize(std::size_t{1} << (length - plain));
    std::uint64_t head = 1;
    for (std::size_t bit = length; bit-- > plain;) {
      const bool one = digits[head].code(coder, ((number >> bit) & 1) != 0);
      head = (2 * head) + (one ? 1 : 0);
    }
    const std::uint64_t tails = std::uint64_t{1} << plain;
    return (head * tails) + coder.uniform(number % tails, tails);
  }

 private:
  std::array<AdaptiveBit, 32> longer_{};
  std::array<std::vector<AdaptiveBit>, 33> digits_;  ///< for each length, by the digits before
};

}  // namespace

Alphabet::Alphabet(std::size_t bits)
    : bits_(bits), lowest_(-(std::int64_t{1} << (bits - 1))), size_(std::uint64_t{1} << bits) {}

Alphabet Alphabet::of(std::span<const std::int32_t> samples, std::size_t bits) {
  std::vector<std::int32_t> values(samples.begin(), samples.end());
  std::ranges::sort(values);
  values.erase(std::ranges::unique(values).begin(), values.end());

  Alphabet even(bits);
  even.lowest_ = values.front();
  std::int64_t step = 0;
  for (const std::int32_t value : values) step = std::gcd(step, value - even.lowest_);
  even.step_ = std::max<std::int64_t>(step, 1);
  even.size_ = ((values.back() - even.lowest_) / even.step_) + 1;

  if (2 * values.size() > samples.size()) return even;  // A list pays only if values recur.

  Alphabet list = even;
  list.size_ = values.size();
  for (const std::int32_t value : values) {
    list.listed_.push_back(static_cast<std::uint32_t>(even.nearest(value)));
  }
  RangeCoder trial;
  list.code(trial, samples.size());
  // The estimate of the saving is on the high side, since it takes every prediction to be vague.
  constexpr std::size_t margin = 2;
  return list.bits_saved(samples) > static_cast<double>(margin * 8 * trial.finish().size()) ? list
                                                                                            : even;
}

std::uint64_t Alphabet::nearest(double value) const {
  const double place = (value - static_cast<double>(lowest_)) / static_cast<double>(step_);
  if (!(place > 0)) return 0;
  if (listed_.empty()) return std::llrint(std::min(place, static_cast<double>(size_ - 1)));
  const auto above = std::lower_bound(listed_.begin(), listed_.end() - 1, place);
  const bool below_is_nearer = above != listed_.begin() && place - above[-1] < *above - place;
  return above - listed_.begin() - (below_is_nearer ? 1 : 0);
}

bool Alphabet::code(RangeCoder& coder, std::size_t samples) {
  const std::uint64_t values = std::uint64_t{1} << bits_;
  const auto half = static_cast<std::int64_t>(values / 2);
  const std::uint64_t highest = (*this)[size_ - 1] + half;
  const std::uint64_t lowest = coder.uniform(lowest_ + half, values);
  const std::uint64_t step = AdaptiveNumber().code(coder, step_);
  const std::uint64_t places =
      1 + coder.uniform((highest - lowest) / step, ((values - 1 - lowest) / step) + 1);
  lowest_ = static_cast<std::int64_t>(lowest) - half;
  step_ = static_cast<std::int64_t>(step);
  if (coder.uniform(listed_.empty() ? 0 : 1, 2) != 0) return code_list(coder, samples, places);
  size_ = places;
  return true;
}

/// After a gain, where a value lies between two multiples of the gain tells the gap to the next.
bool Alphabet::code_list(RangeCoder& coder, std::size_t samples, std::uint64_t places) {
  std::array<AdaptiveNumber, 12> gaps;
  const std::uint64_t spacing = 1 + coder.uniform(spacing_of(listed_) - 1, most_spacing);
  if (coder.is_decoding()) listed_ = {0};
  for (size_ = 1; listed_[size_ - 1] + std::uint64_t{1} < places; ++size_) {
    const std::uint64_t last = listed_[size_ - 1];
    const std::uint64_t phase = ((last * fine) + (fine / 2)) % spacing;
    // Rounding moves a value by half a step at most, so only the phase within a step matters.
    const std::uint64_t next = last + gaps[gaps.size() * (phase % fine) / fine].code(
                                          coder, coder.is_decoding() ? 0 : listed_[size_] - last);
    if (next >= places || size_ == samples) return false;
    if (coder.is_decoding()) listed_.push_back(static_cast<std::uint32_t>(next));
  }
  return true;
}

/// A listed value gets the probability of all the places that are nearest to it.
double Alphabet::bits_saved(std::span<const std::int32_t> samples) const {
  std::uint64_t eighths = 0;
  for (const std::int32_t sample : samples) {
    const std::uint64_t rank = nearest(sample);
    if (rank == 0 || rank + 1 == size_) continue;
    const std::uint64_t twice_width = listed_[rank + 1] - listed_[rank - 1];
    // A logarithm in integers, straight between powers of two, so that all machines choose alike.
    const auto octave = static_cast<std::uint64_t>(std::bit_width(twice_width)) - 1;
    eighths += (8 * octave) + ((8 * twice_width) >> octave) - 16;
  }
  return static_cast<double>(eighths) / 8;
}

}  // namespace foreflow::io
