#if defined(FOREFLOW_SIMD_SYMMETRIC_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_SYMMETRIC_INL_H
#undef FOREFLOW_SIMD_SYMMETRIC_INL_H
#else
#define FOREFLOW_SIMD_SYMMETRIC_INL_H
#endif

#include "framework/simd/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// A matrix that stays exactly symmetric, with a row and a column for each place of a layout.
template <std::size_t Pitch = 0, std::size_t Rows = 1>
class Symmetric {
  using Row = Layout<double, Pitch, Rows>;

 public:
  explicit Symmetric(Row layout) : layout_(layout), elements_(layout.size() * layout.size()) {}

  HWY_INLINE double& at(std::size_t i, std::size_t j) {
    return elements_[(i * layout_.size()) + j];
  }
  HWY_INLINE double diagonal(std::size_t i) { return at(i, i); }
  /// All that is stored, in no stated order.
  HWY_INLINE std::span<double> elements() { return elements_; }
  HWY_INLINE void copy_row(double* to, std::size_t i) { copy(to, &at(i, 0), layout_.size()); }

  // NOLINTNEXTLINE(readability-non-const-parameter): the product writes to it
  HWY_INLINE void multiply(double* out, const double* vector) {
    Product<double, Row, true>{out, vector, elements_.data(), layout_.size(), layout_}.compute();
  }

  HWY_INLINE void add_to_diagonal(Pack factor, const double* vector) {
    const std::size_t size = layout_.size();
    double* elements = elements_.data();
    for (std::size_t first = 0; first < size; first += Pack::lanes) {
      const Pack amounts = factor * load(vector + first);
      FOREFLOW_UNROLL for (std::size_t k = 0; k < Pack::lanes; ++k) {
        double* diagonal = elements + ((first + k) * size) + first;
        store(diagonal,
              load(diagonal) + select(places<double>(0) == static_cast<double>(k), amounts, 0.0));
      }
    }
  }

  /// Subtracts gain * v v', multiplied in an order that is the same for both triangles.
  HWY_INLINE void subtract_outer(double gain, const double* v) {
    const std::size_t size = layout_.size();
    double* next = elements_.data();
    const auto update = [&next, factor = Pack(-gain)](Pack a, Pack b) FOREFLOW_INLINED {
      store(next, mul_add(a * b, factor, load(next)));
      next += Pack::lanes;
    };
    if constexpr (Fixed != 0 && Fixed <= 8 * Pack::lanes) {
      std::array<Pack, Fixed / Pack::lanes> held;  // in registers, whatever the stores may alias
      FOREFLOW_UNROLL for (std::size_t p = 0; p < held.size(); ++p) {
        held[p] = load(v + (p * Pack::lanes));
      }
      for (std::size_t i = 0; i < size; ++i) {
        const Pack element = v[i];
        FOREFLOW_UNROLL for (const Pack& pack : held) update(element, pack);
      }
    } else {
      for (std::size_t i = 0; i < size; ++i) {
        const Pack element = v[i];
        for (std::size_t j = 0; j < size; j += octet) {
          FOREFLOW_UNROLL for (std::size_t k = 0; k < octet; k += Pack::lanes) {
            update(element, load(v + j + k));
          }
        }
      }
    }
  }

 private:
  static constexpr std::size_t Fixed = Pitch * Rows;

  Row layout_;
  Buffer<double, Fixed * Fixed> elements_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
