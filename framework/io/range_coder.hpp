#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

namespace foreflow::io {

/// A range coder (Martin, 1979) for either direction. Each call takes a symbol and returns it, but
/// a decoder returns the one that it reads. So one piece of code both writes and reads a form.
class RangeCoder {
 public:
  /// The counts of all symbols add up to this. It leaves room for a few to each 32-bit value.
  static constexpr std::uint64_t total = std::uint64_t{1} << 40;

  /// One that encodes.
  RangeCoder() = default;
  /// One that decodes. It makes symbols of any bytes, which must outlast it.
  explicit RangeCoder(std::string_view bytes);

  [[nodiscard]] bool is_decoding() const { return decoding_; }
  /// Whether a decoder has needed more bytes than any encoder would have left it.
  [[nodiscard]] bool is_exhausted() const { return read_ > input_.size() + sizeof low_; }

  /// For a decoder: where among the counts the next symbol lies.
  [[nodiscard]] std::uint64_t target() const {
    return std::min(low_ / (range_ / total), total - 1);
  }

  /// One of `count` symbols. `below(s)` is the sum of the counts of those before `s`. It is asked
  /// about 1 to `count - 1`, and must rise strictly between 0 and `total`. A decoder starts its
  /// search from `symbol`, so a good guess saves time.
  template <class Below>
  std::uint64_t code(std::uint64_t symbol, std::uint64_t count, const Below& below) {
    struct Edge {
      std::uint64_t symbol;
      std::uint64_t below;
    };
    const auto edge = [&](std::uint64_t s) {
      if (s >= count) return Edge{count, total};
      return Edge{s, s == 0 ? 0 : below(s)};
    };
    Edge from = edge(symbol);
    Edge to = edge(symbol + 1);
    const std::uint64_t sought = decoding_ ? target() : from.below;
    for (std::uint64_t stride = 1; sought < from.below; stride *= 2) {
      to = std::exchange(from, edge(from.symbol - std::min(from.symbol, stride)));
    }
    for (std::uint64_t stride = 1; sought >= to.below; stride *= 2) {
      from = std::exchange(to, edge(to.symbol + stride));
    }
    while (to.symbol - from.symbol > 1) {
      const Edge middle = edge((from.symbol + to.symbol) / 2);
      (sought < middle.below ? to : from) = middle;
    }
    narrow(from.below, to.below);
    return from.symbol;
  }

  /// One of up to 2^33 equally likely symbols.
  std::uint64_t uniform(std::uint64_t symbol, std::uint64_t count);

  /// Ends the encoding, and returns its bytes.
  std::string finish();

 private:
  void narrow(std::uint64_t from, std::uint64_t to);
  void raise(std::uint64_t amount);
  std::uint64_t next_byte();

  bool decoding_ = false;
  std::uint64_t low_ = 0;  ///< of the range; in a decoder, how far the code lies above that
  std::uint64_t range_ = UINT64_MAX;
  std::string output_;
  std::string_view input_;
  std::size_t read_ = 0;
};

/// A bit whose probability is learned from its own past.
class AdaptiveBit {
 public:
  bool code(RangeCoder& coder, bool bit);

 private:
  std::uint64_t zeros_ = 0;
  std::uint64_t ones_ = 0;
};

}  // namespace foreflow::io
