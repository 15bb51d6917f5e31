#include <cstdlib>

#include "framework/base/aligned.hpp"
#include "tests/support/harness.hpp"

namespace {

thread_local std::size_t count = 0;

void* allocate(std::size_t size, std::size_t alignment) {
  ++count;
  void* memory = std::aligned_alloc(alignment, foreflow::round_up(size + 1, alignment));
  if (!memory) throw std::bad_alloc();
  return memory;
}

}  // namespace

std::size_t foreflow::test::allocations() {
  return count;
}

// clang-format off
// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
void* operator new(std::size_t size) { return allocate(size, alignof(std::max_align_t)); }
void* operator new(std::size_t size, const std::nothrow_t&) noexcept { return ++count, std::malloc(size); }
void* operator new(std::size_t size, std::align_val_t to) { return allocate(size, static_cast<std::size_t>(to)); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t, std::align_val_t) noexcept { std::free(memory); }
// NOLINTEND(readability-inconsistent-declaration-parameter-name,readability-named-parameter)
// clang-format on
