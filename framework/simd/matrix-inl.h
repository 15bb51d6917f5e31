#if defined(FOREFLOW_SIMD_MATRIX_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_MATRIX_INL_H
#undef FOREFLOW_SIMD_MATRIX_INL_H
#else
#define FOREFLOW_SIMD_MATRIX_INL_H
#endif

#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// out = factors * matrix. `factors` has `depth` elements in each row, one for each row of
/// `matrix`. Each row of `matrix` and of `out` is an array with the layout `Row`. `Square` says
/// that the factors have that layout too, and are of one channel.
///
/// Each element is summed from the first factor to the last. But a lone row has too few sums to
/// keep the multipliers busy, so from an octet of factors on, they are dealt to two sums in turn
/// for elements in whole groups of four octets, and to four sums for the rest. Like the order in
/// sum-inl.h, this must not change.
template <class Real, class Row, bool Square = false>
struct Product {
  Real* out;
  const Real* factors;
  const Real* matrix;
  std::size_t depth;
  Row layout;

  /// Takes the first `rows` rows by fives and then by twos, which may leave a lone one.
  HWY_INLINE void compute(std::size_t rows) const {
    in_strips<roomy ? 4 : 2>(0, layout.size(), [&](auto packs, std::size_t at) FOREFLOW_INLINED {
      std::size_t row = 0;
      for (; row + 5 <= rows; row += 5) tile<5, packs, 1>(row, at);
      for (; row + 2 <= rows; row += 2) tile<2, packs, 1>(row, at);
      if (row == rows) return;
      if (depth < octet) return tile<1, packs, 1>(row, at);
      deal_apart(*this, row, at, at + (packs * stride<Real>));
    });
  }

  /// For a single row.
  HWY_INLINE void compute() const {
    if constexpr (Square) {
      deal(0, 0, layout.size());
    } else if (depth < octet) {
      sweep<4, 1>(0, 0, layout.size());
    } else {
      deal_apart(*this, 0, 0, layout.size());
    }
  }

 private:
  static constexpr bool roomy = Pack::registers >= 32;

  HWY_INLINE void deal(std::size_t row, std::size_t begin, std::size_t end) const {
    const std::size_t grouped = std::clamp(layout.octet_place(layout.octets() / 4 * 4), begin, end);
    sweep<4, 2>(row, begin, grouped);
    sweep<(roomy && stride<Real> < octet ? 4 : 2), 4>(row, grouped, end);
  }
  FOREFLOW_APART static void deal_apart(Product product, std::size_t row, std::size_t begin,
                                        std::size_t end) {
    product.deal(row, begin, end);
  }

  template <std::size_t Packs, std::size_t Ways>
  HWY_INLINE void sweep(std::size_t row, std::size_t begin, std::size_t end) const {
    in_strips<Packs>(begin, end, [&](auto packs, std::size_t at) FOREFLOW_INLINED {
      tile<1, packs, Ways>(row, at);
    });
  }

  /// Calls `strip` for columns of `Packs` packs while they fit, and then for narrower ones.
  template <std::size_t Packs, class Strip>
  HWY_INLINE static void in_strips(std::size_t at, std::size_t end, Strip strip) {
    constexpr std::size_t packs = Pack::lanes > 1 ? Packs : 1;
    for (; at + (packs * stride<Real>) <= end; at += packs * stride<Real>) {
      strip(Constant<packs>(), at);
    }
    if constexpr (packs > 1) in_strips<packs / 2>(at, end, strip);
  }

  /// Calls `add(j, sum)` for each factor j, with the sum that it is dealt to.
  template <class Sum, std::size_t Ways, class Add>
  HWY_INLINE void in_turn(std::array<Sum, Ways>& sums, const Add& add) const {
    std::size_t j = 0;
    for (std::size_t round = 0; round < depth / Ways; ++round) {
      FOREFLOW_UNROLL for (std::size_t w = 0; w < Ways; ++w) add(j++, sums[w]);
    }
    // Odd ones go to the first sum.
    FOREFLOW_UNROLL for (std::size_t w = 0; w + 1 < Ways; ++w) {
      if (!Square && w < depth % Ways) add(j++, sums[0]);
    }
  }

  template <std::size_t Rows, std::size_t Packs, std::size_t Ways>
  HWY_INLINE void tile(std::size_t row, std::size_t column) const {
    const std::size_t size = layout.size();
    std::array<std::array<Sums<Packs>, Rows>, Ways> sums;
    const auto add = [&](std::size_t j, auto& into) FOREFLOW_INLINED {
      FOREFLOW_UNROLL for (std::size_t r = 0; r < Rows; ++r) {
        const Pack factor = factors[((row + r) * depth) + j];
        FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
          const Pack element = load(matrix + (j * size) + column + (p * stride<Real>));
          into[r][p] = mul_add(factor, element, into[r][p]);
        }
      }
    };
    in_turn(sums, add);
    FOREFLOW_UNROLL for (std::size_t r = 0; r < Rows; ++r) {
      FOREFLOW_UNROLL for (std::size_t w = 1; w < Ways; ++w) add_to(sums[0][r], sums[w][r]);
      FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
        store(out + ((row + r) * size) + column + (p * stride<Real>), sums[0][r][p]);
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
