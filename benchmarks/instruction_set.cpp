// Preloaded, this hides from Highway the instruction sets that are better than $FOREFLOW_BENCH_SET,
// which is "AVX2" or "baseline".

#include <hwy/targets.h>

#include <cstdlib>
#include <string_view>

namespace {

[[gnu::constructor]] void hide_better_sets() {
  const char* name = std::getenv("FOREFLOW_BENCH_SET");  // NOLINT(concurrency-mt-unsafe)
  if (name == nullptr) return;
  // Better sets have lower bits.
  hwy::DisableTargets((std::string_view(name) == "AVX2" ? HWY_AVX2 : HWY_SSSE3) - 1);
}

}  // namespace
