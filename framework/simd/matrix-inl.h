#if defined(FOREFLOW_SIMD_MATRIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_MATRIX_INL_H
#undef FOREFLOW_SIMD_MATRIX_INL_H
#else
#define FOREFLOW_SIMD_MATRIX_INL_H
#endif

#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// out = factors * matrix. `matrix` and `out` have padded rows of `size` elements. `factors` has
/// `depth` elements in each row, one for each row of `matrix`.
template <class Real>
struct Product {
  Real* out;
  const Real* factors;
  const Real* matrix;
  std::size_t depth;
  std::size_t size;

  /// Works out the first `rows` rows of `out`.
  HWY_INLINE void compute(std::size_t rows) const {
    constexpr std::size_t wide = Pack::lanes >= 8 ? 4 : 2;  // what the registers hold
    std::size_t column = 0;
    for (; column + (wide * stride<Real>) <= size; column += wide * stride<Real>) {
      strip<wide>(rows, column);
    }
    if (wide > 2 && column + (2 * stride<Real>) <= size) {
      strip<2>(rows, column);
      column += 2 * stride<Real>;
    }
    if (column < size) strip<1>(rows, column);
  }

 private:
  template <std::size_t Packs>
  HWY_INLINE void strip(std::size_t rows, std::size_t column) const {
    std::size_t row = 0;
    for (; row + 5 <= rows; row += 5) tile<5, Packs, 1>(row, column);
    for (; row + 2 <= rows; row += 2) tile<2, Packs, 1>(row, column);
    if (row == rows) return;
    // A single row has too few sums to keep the multipliers busy, so each is split.
    if (depth >= 8) {
      tile<1, Packs, (Packs > 2 ? 2 : 4)>(row, column);
    } else {
      tile<1, Packs, 1>(row, column);
    }
  }

  template <std::size_t Rows, std::size_t Packs, std::size_t Split>
  HWY_INLINE void tile(std::size_t row, std::size_t column) const {
    std::array<std::array<std::array<Pack, Packs>, Rows>, Split> sums;
    const auto add = [&](std::size_t j, auto& into) FOREFLOW_INLINED {
      FOREFLOW_UNROLL for (std::size_t r = 0; r < Rows; ++r) {
        const Pack factor = factors[((row + r) * depth) + j];
        FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
          const Pack element = load(matrix + (j * size) + column + (p * stride<Real>));
          into[r][p] = mul_add(factor, element, into[r][p]);
        }
      }
    };
    std::size_t j = 0;
    for (; j + Split <= depth; j += Split) {
      FOREFLOW_UNROLL for (std::size_t s = 0; s < Split; ++s) add(j + s, sums[s]);
    }
    for (std::size_t rest = 0; rest < depth % Split; ++rest) add(j + rest, sums[0]);
    FOREFLOW_UNROLL for (std::size_t r = 0; r < Rows; ++r) {
      FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
        Pack sum = sums[0][r][p];
        FOREFLOW_UNROLL for (std::size_t s = 1; s < Split; ++s) sum = sum + sums[s][r][p];
        store(out + ((row + r) * size) + column + (p * stride<Real>), sum);
      }
    }
  }
};

/// Solves A x = b in place of `b`, for a small positive definite A of which the lower triangle is
/// given in rows of `pitch` elements. Destroys A.
template <class Real>
HWY_INLINE void solve(Real* a, std::size_t pitch, Real* b, std::size_t size) {
  for (std::size_t k = 0; k < size; ++k) {
    Real& pivot = a[(k * pitch) + k];
    pivot = select(pivot > 0.0, 1.0 / pivot, Real(0.0));
    for (std::size_t i = k + 1; i < size; ++i) {
      const Real factor = -a[(i * pitch) + k] * pivot;
      for (std::size_t j = k + 1; j <= i; ++j) {
        a[(i * pitch) + j] = mul_add(factor, a[(j * pitch) + k], a[(i * pitch) + j]);
      }
      b[i] = mul_add(factor, b[k], b[i]);
    }
  }
  for (std::size_t k = size; k-- > 0;) {
    for (std::size_t i = k + 1; i < size; ++i) b[k] = mul_add(-a[(i * pitch) + k], b[i], b[k]);
    b[k] = b[k] * a[(k * pitch) + k];
  }
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
