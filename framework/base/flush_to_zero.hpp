#pragma once

#include <cstdint>

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace foreflow {

/// While one exists, this thread treats denormal numbers, which are very slow, as zero.
class FlushToZero {
 public:
  FlushToZero() { set(saved_ | flush_bits); }
  FlushToZero(const FlushToZero&) = delete;
  FlushToZero& operator=(const FlushToZero&) = delete;
  ~FlushToZero() { set(saved_); }

 private:
#ifdef __x86_64__
  static constexpr std::uint64_t flush_bits = 0x8040;
  static std::uint64_t get() { return _mm_getcsr(); }
  static void set(std::uint64_t mode) { _mm_setcsr(static_cast<unsigned>(mode)); }
#elifdef __aarch64__
  static constexpr std::uint64_t flush_bits = 1U << 24;
  static std::uint64_t get() {
    std::uint64_t mode = 0;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void set(std::uint64_t mode) { asm volatile("msr fpcr, %0" : : "r"(mode)); }
#else
#error "foreflow runs on x86-64 and AArch64"
#endif
  std::uint64_t saved_ = get();
};

}  // namespace foreflow
