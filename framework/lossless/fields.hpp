#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "framework/base/error.hpp"
#include "framework/io/byte_order.hpp"

namespace foreflow::lossless {

/// Bytes that no encoder wrote.
class Malformed : public std::exception {};

inline void require(bool is_well_formed) {
  if (!is_well_formed) throw Malformed();
}

using Texts = std::map<std::string, std::string, std::less<>>;

struct FieldWriter {
  /// Seven bits to a byte, the lowest first (LEB128).
  void number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) bytes.push_back(static_cast<char>(value | 0x80));
    bytes.push_back(static_cast<char>(value));
  }
  void word(std::uint32_t value) {
    for (int shift = 0; shift < 32; shift += 8) bytes.push_back(static_cast<char>(value >> shift));
  }
  void text(std::string_view value) {
    number(value.size());
    bytes += value;
  }
  void texts(const Texts& values) {
    number(values.size());
    for (const auto& [name, value] : values) {
      text(name);
      text(value);
    }
  }

  std::string bytes;
};

/// The other way. Each call may throw `Malformed`.
struct FieldReader {
  std::string_view take(std::uint64_t size) {
    require(size <= bytes.size());
    return std::exchange(bytes, bytes.substr(size)).substr(0, size);
  }
  std::uint64_t number(std::uint64_t least = 0, std::uint64_t most = UINT64_MAX) {
    std::uint64_t value = 0;
    for (std::uint64_t shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      require(shift < 63);
      byte = io::little_endian(take(1), 0, 1);
      value |= (byte & 0x7F) << shift;
    }
    require(least <= value && value <= most);
    return value;
  }
  std::uint32_t word() { return static_cast<std::uint32_t>(io::little_endian(take(4), 0, 4)); }
  std::string_view text() { return take(number()); }
  Texts texts(std::size_t most) {
    Texts values;
    for (std::uint64_t left = number(0, most); left > 0; --left) {
      const std::string_view name = text();
      values.emplace(name, text());
    }
    return values;
  }

  std::string_view bytes;
};

}  // namespace foreflow::lossless
