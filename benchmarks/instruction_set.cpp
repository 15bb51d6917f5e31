// Preloaded, this hides the instruction sets that are better than $FOREFLOW_BENCH_SET, which is
// "AVX2" or "baseline".

#include "framework/base/instruction_set.hpp"

#include <algorithm>
#include <cstdlib>
#include <string_view>

namespace {

using foreflow::InstructionSet;

InstructionSet best_allowed() noexcept {
  const char* name = std::getenv("FOREFLOW_BENCH_SET");  // NOLINT(concurrency-mt-unsafe)
  if (name == nullptr) return InstructionSet::avx512;
  return std::string_view(name) == "AVX2" ? InstructionSet::avx2 : InstructionSet::baseline;
}

[[maybe_unused]] const InstructionSet in_use = foreflow::instruction_set =
    std::min(foreflow::instruction_set, best_allowed());

}  // namespace
