#pragma once

#include <bit>
#include <cstdint>
#include <string_view>

namespace foreflow::io {

/// The unsigned field of `size` bytes at `offset`; 0 if `bytes` is too short for it.
inline std::uint64_t big_endian(std::string_view bytes, std::size_t offset, std::size_t size) {
  std::uint64_t value = 0;
  for (std::size_t i = 0; i < size && offset + size <= bytes.size(); ++i) {
    value = (value << 8) | static_cast<unsigned char>(bytes[offset + i]);
  }
  return value;
}

inline std::uint64_t little_endian(std::string_view bytes, std::size_t offset, std::size_t size) {
  return std::byteswap(big_endian(bytes, offset, size)) >> (64 - (8 * size));
}

/// Whether `text` stands in `bytes` at `offset`.
inline bool has_text(std::string_view bytes, std::size_t offset, std::string_view text) {
  return offset <= bytes.size() && bytes.substr(offset).starts_with(text);
}

}  // namespace foreflow::io
