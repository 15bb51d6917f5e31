#pragma once

#include <cstdint>

namespace foreflow {

/// Those for which loops and kernels are compiled. On AArch64, the baseline is NEON.
enum class InstructionSet : std::uint8_t { baseline, avx2, avx512 };

inline InstructionSet best_instruction_set() noexcept {
#ifdef __x86_64__
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw"))
    return InstructionSet::avx512;
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi2"))
    return InstructionSet::avx2;
#endif
  return InstructionSet::baseline;
}

/// The one in use. A test or a benchmark may lower it while no graph exists.
inline InstructionSet instruction_set = best_instruction_set();

}  // namespace foreflow
