#pragma once

#include <type_traits>

#include "framework/base/instruction_set.hpp"

namespace foreflow::dsp {

/// A version is null if it was not compiled.
template <class Function>
Function* version_in_use(Function* baseline, std::type_identity_t<Function*> avx2,
                         std::type_identity_t<Function*> avx512) {
  if (avx512 && instruction_set >= InstructionSet::avx512) return avx512;
  return avx2 && instruction_set >= InstructionSet::avx2 ? avx2 : baseline;
}

}  // namespace foreflow::dsp

/// A kernel's function, for the instruction set in use. Highway's own dispatch would load its
/// library, which in Debian 12 spends 3 ms of every start on calibrating a timer.
#define FOREFLOW_DISPATCH(function)                                                        \
  foreflow::dsp::version_in_use(&HWY_STATIC_DISPATCH(function), HWY_CHOOSE_AVX2(function), \
                                HWY_CHOOSE_AVX3(function))
