#include "framework/io/range_coder.hpp"

#include <ranges>

namespace foreflow::io {
namespace {

constexpr std::uint64_t least_range = std::uint64_t{1} << 56;

}  // namespace

RangeCoder::RangeCoder(std::string_view bytes) : decoding_(true), input_(bytes) {
  while (read_ < sizeof low_) low_ = (low_ << 8) | next_byte();
}

std::uint64_t RangeCoder::uniform(std::uint64_t symbol, std::uint64_t count) {
  const std::uint64_t each = total / count;
  if (decoding_) symbol = std::min(target() / each, count - 1);
  narrow(symbol * each, (symbol + 1) * each);
  return symbol;
}

std::string RangeCoder::finish() {
  // One more byte, with the zeros that a decoder reads past the end, lies within the range.
  raise(least_range - 1);
  output_.push_back(static_cast<char>(low_ >> 56));
  return std::move(output_);
}

void RangeCoder::narrow(std::uint64_t from, std::uint64_t to) {
  const std::uint64_t unit = range_ / total;
  if (decoding_) {
    low_ -= from * unit;
  } else {
    raise(from * unit);
  }
  for (range_ = (to - from) * unit; range_ < least_range; range_ <<= 8) {
    if (!decoding_) output_.push_back(static_cast<char>(low_ >> 56));
    low_ = (low_ << 8) | (decoding_ ? next_byte() : 0);
  }
}

void RangeCoder::raise(std::uint64_t amount) {
  low_ += amount;
  if (low_ >= amount) return;
  for (char& byte : std::views::reverse(output_)) {  // the carry
    byte = static_cast<char>(static_cast<unsigned char>(byte) + 1);
    if (byte != 0) return;
  }
}

std::uint64_t RangeCoder::next_byte() {
  return ++read_ <= input_.size() ? static_cast<unsigned char>(input_[read_ - 1]) : 0;
}

bool AdaptiveBit::code(RangeCoder& coder, bool bit) {
  // The estimator of Krichevsky and Trofimov (1981). Halving the counts lets it follow a change.
  constexpr std::uint64_t memory = 60;
  const std::uint64_t for_zero =
      RangeCoder::total / (2 * (zeros_ + ones_ + 1)) * ((2 * zeros_) + 1);
  bit = coder.code(bit ? 1 : 0, 2, [&](std::uint64_t /*one*/) { return for_zero; }) != 0;
  if (++(bit ? ones_ : zeros_) > memory && zeros_ > 0 && ones_ > 0) {
    zeros_ /= 2;
    ones_ /= 2;
  }
  return bit;
}

}  // namespace foreflow::io
