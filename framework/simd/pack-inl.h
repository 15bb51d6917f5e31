#if defined(FOREFLOW_SIMD_PACK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_PACK_INL_H
#undef FOREFLOW_SIMD_PACK_INL_H
#else
#define FOREFLOW_SIMD_PACK_INL_H
#endif

// Headers named *-inl.h are compiled once for each instruction set; the guard above lets Highway
// include them again.

#include <hwy/highway.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>

#include "framework/simd/dispatch.hpp"
#include "framework/simd/portable.hpp"

#undef FOREFLOW_UNROLL
#undef FOREFLOW_UNROLL_FAR
#if HWY_TARGET == HWY_SCALAR || defined(FOREFLOW_SMALL_KERNELS)
#define FOREFLOW_UNROLL
#define FOREFLOW_UNROLL_FAR
#else
#define FOREFLOW_UNROLL _Pragma("GCC unroll 8")
#define FOREFLOW_UNROLL_FAR _Pragma("GCC unroll 16")
#endif

#ifdef FOREFLOW_SMALL_KERNELS  // under the sanitizers
#define FOREFLOW_INLINED HWY_ATTR
#define FOREFLOW_FLAT
#else
/// For a lambda in a hot loop. Unless told, GCC stops inlining once a file has grown large.
#define FOREFLOW_INLINED HWY_ATTR __attribute__((always_inline))
/// For a hot function that may not be inlined. Else GCC makes its arrays of packs by slow calls.
#define FOREFLOW_FLAT HWY_FLATTEN
#endif
#define FOREFLOW_APART HWY_NOINLINE FOREFLOW_FLAT

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A SIMD vector that reads like a number. Algorithms are templates on `Real`, which is `double`
/// for one channel, or `Pack` for one channel in each lane. Every operation here rounds once, and
/// gives the same bits for both types on every instruction set.
struct alignas(sizeof(hn::Vec<hn::ScalableTag<double>>)) Pack {
  using Tag = hn::ScalableTag<double>;
  struct Mask {
    hn::Mask<Tag> bits;
  };
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());
  static constexpr std::size_t registers = HWY_TARGET == HWY_AVX2 ? 16 : 32;

  Pack() : raw(hn::Zero(Tag())) {}
  // NOLINTBEGIN(google-explicit-constructor)
  Pack(double number) : raw(hn::Set(Tag(), number)) {}
  Pack(hn::Vec<Tag> vector) : raw(vector) {}
  // NOLINTEND(google-explicit-constructor)

  hn::Vec<Tag> raw;
};

// clang-format off
HWY_INLINE Pack operator+(Pack a, Pack b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Pack operator-(Pack a, Pack b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Pack operator*(Pack a, Pack b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Pack operator/(Pack a, Pack b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Pack operator-(Pack a) { return hn::Neg(a.raw); }
HWY_INLINE Pack::Mask operator<(Pack a, Pack b) { return {hn::Lt(a.raw, b.raw)}; }
HWY_INLINE Pack::Mask operator>(Pack a, Pack b) { return {hn::Gt(a.raw, b.raw)}; }
HWY_INLINE Pack::Mask operator<=(Pack a, Pack b) { return {hn::Le(a.raw, b.raw)}; }
HWY_INLINE Pack::Mask operator==(Pack a, Pack b) { return {hn::Eq(a.raw, b.raw)}; }
HWY_INLINE Pack::Mask operator!(Pack::Mask a) { return {hn::Not(a.bits)}; }
HWY_INLINE Pack::Mask operator&&(Pack::Mask a, Pack::Mask b) { return {hn::And(a.bits, b.bits)}; }

HWY_INLINE bool any(Pack::Mask mask) { return !hn::AllFalse(Pack::Tag(), mask.bits); }
HWY_INLINE bool all(Pack::Mask mask) { return hn::AllTrue(Pack::Tag(), mask.bits); }
HWY_INLINE Pack select(Pack::Mask mask, Pack yes, Pack no) { return hn::IfThenElse(mask.bits, yes.raw, no.raw); }
HWY_INLINE Pack::Mask known(Pack a) { return {hn::Eq(a.raw, a.raw)}; }
HWY_INLINE Pack abs(Pack a) { return hn::Abs(a.raw); }
HWY_INLINE Pack sqrt(Pack a) { return hn::Sqrt(a.raw); }

HWY_INLINE bool any(bool condition) { return condition; }
HWY_INLINE bool all(bool condition) { return condition; }
HWY_INLINE double select(bool condition, double yes, double no) { return condition ? yes : no; }
HWY_INLINE bool known(double a) { return !std::isnan(a); }
HWY_INLINE double abs(double a) { return __builtin_fabs(a); }
HWY_INLINE double sqrt(double a) { return __builtin_sqrt(a); }

// `b` wins a tie between zeros, and if either is NaN.
HWY_INLINE double min(double a, double b) { return a < b ? a : b; }
HWY_INLINE double max(double a, double b) { return a > b ? a : b; }
#if HWY_TARGET == HWY_AVX3 || HWY_TARGET == HWY_AVX2
HWY_INLINE Pack min(Pack a, Pack b) { return hn::Min(a.raw, b.raw); }
HWY_INLINE Pack max(Pack a, Pack b) { return hn::Max(a.raw, b.raw); }
#else
HWY_INLINE Pack min(Pack a, Pack b) { return select(a < b, a, b); }
HWY_INLINE Pack max(Pack a, Pack b) { return select(a > b, a, b); }
#endif

// The only place where a product and a sum are fused, and here they always are.
#if HWY_TARGET == HWY_SCALAR
HWY_INLINE double mul_add(double a, double b, double c) { return portable::fma(a, b, c); }
HWY_INLINE Pack mul_add(Pack a, Pack b, Pack c) { return portable::fma(hn::GetLane(a.raw), hn::GetLane(b.raw), hn::GetLane(c.raw)); }
#else
HWY_INLINE double mul_add(double a, double b, double c) { return __builtin_fma(a, b, c); }
HWY_INLINE Pack mul_add(Pack a, Pack b, Pack c) { return hn::MulAdd(a.raw, b.raw, c.raw); }
#endif

HWY_INLINE double& lane_of(double& number, std::size_t /*lane*/) { return number; }
HWY_INLINE double& lane_of(Pack& pack, std::size_t lane) { return reinterpret_cast<double*>(&pack)[lane]; }
// clang-format on

/// Adding this rounds a number to an integer, which then stands in the low bits of the sum.
inline constexpr double rounder = 0x1.8p52;

/// 2 to the power k, given `rounder + k`.
HWY_INLINE Pack power_of_two(Pack rounded) {
  const hn::RebindToUnsigned<Pack::Tag> bits;
  const auto biased = hn::Add(hn::BitCast(bits, rounded.raw), hn::Set(bits, 1023));
  return hn::BitCast(Pack::Tag(), hn::ShiftLeft<52>(biased));
}

/// Moves `average` toward `value` by the fraction `rate`.
template <class Real>
HWY_INLINE void smooth(Real& average, Real value, Real rate) {
  average = mul_add(rate, value - average, average);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
