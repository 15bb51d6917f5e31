#if defined(FOREFLOW_SIMD_SMALL_TRIANGLE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_SMALL_TRIANGLE_INL_H
#undef FOREFLOW_SIMD_SMALL_TRIANGLE_INL_H
#else
#define FOREFLOW_SIMD_SMALL_TRIANGLE_INL_H
#endif

#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// A `Triangle` whose size is known and small, so that its loops unroll whole. It then needs no
/// tiles or padding, and keeps just the elements on and below the diagonal.
template <std::size_t Pitch, std::size_t Rows>
class SmallTriangle {
 public:
  explicit SmallTriangle(Layout<Pack, Pitch, Rows> /*layout*/) : elements_(count) {}

  HWY_INLINE Pack& at(std::size_t i, std::size_t j) {
    return elements_[i > j ? (i * (i + 1) / 2) + j : (j * (j + 1) / 2) + i];
  }
  HWY_INLINE Pack diagonal(std::size_t i) { return at(i, i); }
  HWY_INLINE std::span<Pack> elements() { return elements_; }

  HWY_INLINE void copy_row(Pack* to, std::size_t i) {
    for (std::size_t j = 0; j < size; ++j) to[j] = at(i, j);
  }

  /// In the order of `Product`, which deals a short row to four sums by the places in each octet.
  FOREFLOW_APART void multiply(Pack* out, const Pack* vector) {
    constexpr std::size_t ways = 4;
    static_assert(Rows * padded<double>(Pitch) < octets_worth_dealing * octet);
    const Sums<size> v = held(vector);
    FOREFLOW_UNROLL_FAR for (std::size_t i = 0; i < size; ++i) {
      Sums<ways> sums;
      FOREFLOW_UNROLL_FAR for (std::size_t j = 0; j < size; ++j) {
        Pack& sum = sums[j % Pitch % ways];
        sum = mul_add(v[j], at(i, j), sum);
      }
      FOREFLOW_UNROLL for (std::size_t w = 1; w < ways; ++w) add_to(sums[0], sums[w]);
      out[i] = sums[0];
    }
  }

  HWY_INLINE void add_to_diagonal(Pack factor, const Pack* vector) {
    for (std::size_t i = 0; i < size; ++i) add_to(at(i, i), factor * vector[i]);
  }

  FOREFLOW_APART void subtract_outer(Pack gain, const Pack* vector) {
    const Sums<size> v = held(vector);
    FOREFLOW_UNROLL_FAR for (std::size_t i = 0; i < size; ++i) {
      FOREFLOW_UNROLL_FAR for (std::size_t j = 0; j <= i; ++j) at(i, j) =
          mul_add(v[i] * v[j], -gain, at(i, j));
    }
  }

 private:
  static constexpr std::size_t size = Pitch * Rows;
  static constexpr std::size_t count = size * (size + 1) / 2;

  /// In registers, whatever the stores may alias.
  HWY_INLINE static Sums<size> held(const Pack* vector) {
    Sums<size> copy;
    FOREFLOW_UNROLL_FAR for (std::size_t i = 0; i < size; ++i) copy[i] = vector[i];
    return copy;
  }

  Buffer<Pack, count> elements_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
