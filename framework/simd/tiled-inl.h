#if defined(FOREFLOW_SIMD_TILED_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_TILED_INL_H
#undef FOREFLOW_SIMD_TILED_INL_H
#else
#define FOREFLOW_SIMD_TILED_INL_H
#endif

#include <utility>

#include "framework/simd/sum-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// A `Symmetric` for many rows, which rounds differently and moves a third as much memory. It keeps
/// the 8 by 8 tiles on and below the diagonal, and puts subtractions off, to do them in one pass
/// with each other or with the next product. When they are done makes no difference to the bits.
class Tiled {
 public:
  explicit Tiled(Layout<double> layout)
      : size_(layout.size()), elements_(tile_at(size_, 0)), roots_(most_pending * size_) {}

  HWY_INLINE double& at(std::size_t i, std::size_t j) {
    if (j / octet > i / octet) std::swap(i, j);
    return elements()[place_of(i, j)];
  }

  [[nodiscard]] HWY_INLINE double diagonal(std::size_t i) const {
    double element = elements_[place_of(i, i)];
    for (std::size_t k = 0; k < pending_; ++k) element = mul_add(-root(k)[i], root(k)[i], element);
    return element;
  }

  HWY_INLINE std::span<double> elements() {
    if (pending_ > 0) settle();
    return elements_;
  }

  HWY_INLINE void copy_row(double* to, std::size_t i) const {
    std::size_t j = 0;
    for (; j <= i; j += octet) copy(to + j, &elements_[place_of(i, j)], octet);
    for (; j < size_; j += octet) {
      const double* column = &elements_[place_of(j, i)];
      FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) to[j + r] = column[r * octet];
    }
    for (j = 0; j < size_; j += Pack::lanes) {
      Pack row = load(to + j);
      for (std::size_t k = 0; k < pending_; ++k) row = mul_add(-root(k)[i], load(root(k) + j), row);
      store(to + j, row);
    }
  }

  /// A tile off the diagonal stands for its mirror image too.
  FOREFLOW_APART void multiply(double* __restrict out, const double* __restrict vector) {
    if (pending_ > 1) settle();
    if (std::exchange(pending_, 0) == 0) std::fill_n(roots_.begin(), size_, 0);
    const double* last = root(0);
    for (std::size_t i = 0, size = size_; i < size; i += octet) multiply_rows(i, out, vector, last);
  }

  void add_to_diagonal(double factor, const double* vector) {
    for (std::size_t i = 0; i < size_; ++i) at(i, i) += factor * vector[i];
  }

  HWY_INLINE void subtract_outer(double gain, const double* vector) {
    if (pending_ == most_pending) settle();
    scale(&roots_[pending_++ * size_], sqrt(gain), vector, size_);
  }

 private:
  static constexpr std::size_t most_pending = 8;

  /// Where the tile with this element starts.
  static std::size_t tile_at(std::size_t i, std::size_t j) {
    return ((i / octet * ((i / octet) + 1) / 2) + (j / octet)) * octet * octet;
  }
  static std::size_t place_of(std::size_t i, std::size_t j) {
    return tile_at(i, j) + (i % octet * octet) + (j % octet);
  }
  [[nodiscard]] const double* root(std::size_t k) const { return &roots_[k * size_]; }

  /// Subtracts the outer product of `last` from the row of tiles that starts at row i, and adds
  /// those tiles' part of the product to `out`.
  HWY_INLINE void multiply_rows(std::size_t i, double* __restrict out,
                                const double* __restrict vector, const double* __restrict last) {
    double* __restrict tiles = &elements_[tile_at(i, 0)];
    Sums<octet> row_roots;
    Sums<octet> row_factors;
    FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) {
      row_roots[r] = last[i + r];
      row_factors[r] = vector[i + r];
    }
    alignas(cache_line) std::array<double, octet * octet> along;
    for (std::size_t part = 0; part < octet; part += Pack::lanes) {
      Sums<octet> rows;
      const auto visit = [&](std::size_t j, bool mirrored) FOREFLOW_INLINED {
        const Pack change = -load(last + j);
        const Pack factor = load(vector + j);
        Pack column = mirrored ? load(out + j) : Pack();
        double* tile = tiles + ((j - part) * octet) + part;
        FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) {
          const Pack element = mul_add(change, row_roots[r], load(tile + (r * octet)));
          store(tile + (r * octet), element);
          column = mul_add(element, row_factors[r], column);
          if (mirrored) rows[r] = mul_add(element, factor, rows[r]);
        }
        store(out + j, column);
      };
      visit(i + part, false);
      for (std::size_t j = part; j < i; j += octet) visit(j, true);
      FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) {
        store(&along[(r * octet) + part], rows[r]);
      }
    }
    for (std::size_t r = 0; i > 0 && r < octet; r += Pack::lanes) {
      store(out + i + r, load(out + i + r) + sums_of_runs<octet>(&along[r * octet]));
    }
  }

  FOREFLOW_APART void settle() {
    const std::size_t size = size_;
    const double* first = root(0);
    const double* end = first + (std::exchange(pending_, 0) * size);
    for (std::size_t i = 0; i < size; i += octet) {
      for (std::size_t j = 0; j < i + octet; j += Pack::lanes) {
        double* tile = &elements_[place_of(i, j)];
        Sums<octet> rows;
        FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) rows[r] = load(tile + (r * octet));
        for (const double* next = first; next != end; next += size) {
          const Pack change = -load(next + j);
          FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) {
            rows[r] = mul_add(change, next[i + r], rows[r]);
          }
        }
        FOREFLOW_UNROLL for (std::size_t r = 0; r < octet; ++r) store(tile + (r * octet), rows[r]);
      }
    }
  }

  std::size_t size_;
  Array<double> elements_;
  Array<double> roots_;  ///< vectors whose outer products are still to be subtracted
  std::size_t pending_ = 0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
