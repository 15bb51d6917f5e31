#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace foreflow {

inline constexpr std::size_t cache_line = 64;

/// An allocator that leaves `Margin` unused bytes on each side.
template <class T, std::size_t Margin = 0>
struct CacheAligned {
  using value_type = T;
  template <class U>
  struct rebind {
    using other = CacheAligned<U, Margin>;
  };

  CacheAligned() = default;
  template <class U>
  explicit CacheAligned(const CacheAligned<U, Margin>& /*other*/) {}

  T* allocate(std::size_t count) {
    void* block = ::operator new((count * sizeof(T)) + (2 * Margin), std::align_val_t{cache_line});
    return reinterpret_cast<T*>(static_cast<std::byte*>(block) + Margin);
  }
  void deallocate(T* memory, std::size_t /*count*/) {
    ::operator delete(reinterpret_cast<std::byte*>(memory) - Margin, std::align_val_t{cache_line});
  }
  bool operator==(const CacheAligned&) const = default;
};

template <class T>
using AlignedVector = std::vector<T, CacheAligned<T>>;

/// Has its pages to itself. A core that reads an array prefetches the rest of the page, and would
/// take from another core what that one is working on.
template <class T>
using SecludedVector = std::vector<T, CacheAligned<T, 4096>>;

constexpr std::size_t round_up(std::size_t count, std::size_t multiple) {
  return (count + multiple - 1) / multiple * multiple;
}

}  // namespace foreflow
