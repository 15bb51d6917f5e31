#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace foreflow {

/// Tells contents apart, though not against an attacker. It is stored, so it must never change.
/// This is FNV-1a taken eight bytes at a time, with a shift that carries the high bits down.
inline std::uint64_t hash_of(std::string_view bytes, std::uint64_t hash = 0xcbf29ce484222325) {
  hash ^= bytes.size();
  for (std::size_t at = 0; at < bytes.size(); at += sizeof hash) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    hash = (hash ^ word) * 0x100000001b3;
    hash ^= hash >> 29;
  }
  return hash;
}

}  // namespace foreflow
