#if defined(FOREFLOW_LEARN_COVARIANCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_COVARIANCE_INL_H
#undef FOREFLOW_LEARN_COVARIANCE_INL_H
#else
#define FOREFLOW_LEARN_COVARIANCE_INL_H
#endif

#include "framework/learn/model.hpp"
#include "framework/simd/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// P, the inverse of the Gauss-Newton matrix R, kept exactly symmetric and bounded. It is updated
/// by the matrix inversion lemma, as in recursive least squares (Haykin, Adaptive Filter Theory).
template <class Real, std::size_t Pitch, std::size_t Rows>
class Covariance {
  using Row = Layout<Real, Pitch, Rows>;

 public:
  /// A `layout` with no columns makes one that is never used.
  Covariance(Row layout, const Training& training)
      : layout_(layout),
        size_{layout.size()},
        initial_(1 / training.regularization),
        caps_(layout.size(), training.max_variance),
        matrix_(layout.size() * layout.size()),
        direction_(layout.size()),
        drift_shares_(layout.size()) {
    for (std::size_t i = 0; i < layout.count(); ++i) {
      if (training.free_weights != 0 && i >= training.free_weights) {
        caps_[layout.place(i)] = training.lesser_variance;
      }
      variance(layout.place(i)) = std::min(initial_, caps_[layout.place(i)]);
      drift_shares_[layout.place(i)] = 1 / static_cast<double>(i + 1);
    }
  }

  /// R <- R / `growth`. It is applied to the matrix only now and then, and to new data meanwhile.
  HWY_INLINE void forget(Real growth) {
    if (HWY_UNLIKELY(++age_ == frames_between_checks)) limit_windup();
    inflation_ = inflation_ * growth;
  }

  /// Lets weight i take a random walk, by adding `amount` / (i + 1) to its variance.
  HWY_INLINE void drift(Real amount) {
    const Pack deflated = amount / inflation_;
    const std::size_t size = size_;
    Real* matrix = matrix_.data();
    for (std::size_t first = 0; first < size; first += stride<Real>) {
      const Pack amounts = deflated * load(drift_shares_.data() + first);
      FOREFLOW_UNROLL for (std::size_t k = 0; k < stride<Real>; ++k) {
        Real* diagonal = matrix + ((first + k) * size) + first;
        store(diagonal,
              load(diagonal) + select(places<Real>(0) == static_cast<double>(k), amounts, 0.0));
      }
    }
  }

  /// R <- R + weight * h h'. Returns k such that the new P, times weight * h, is k * `direction()`.
  HWY_INLINE Real observe(const Real* h, Real weight) {
    Product<Real, Row, true>{direction_.data(), h, matrix_.data(), size_, layout_}.compute();
    const Real spread = dot(h, direction_.data(), layout_);
    const Real inflated = weight * inflation_;
    Real gain = inflated / mul_add(inflated, spread, 1.0);
    if (const auto indefinite = spread < 0.0; HWY_UNLIKELY(any(indefinite))) {
      restart(indefinite);
      gain = select(indefinite, 0.0, gain);
    }
    subtract_outer(gain);
    return gain;
  }

  [[nodiscard]] HWY_INLINE const Real* direction() const { return direction_.data(); }

  void state(Archive& archive) {
    const std::size_t count = layout_.count();
    archive("covariance", count * count, [&](std::size_t i) HWY_ATTR -> double& {
      const std::size_t place = (layout_.place(i / count) * size_) + layout_.place(i % count);
      return lane_of(matrix_[place], archive.lane);
    });
    transfer(archive, "boost", inflation_);
    archive.counter("age", age_, frames_between_checks);
  }

 private:
  static constexpr std::size_t Fixed = Pitch * Rows;
  static constexpr std::size_t frames_between_checks = 16;  // for wind-up, each a pass over P

  Real& variance(std::size_t place) { return matrix_[place * (size_ + 1)]; }

  /// P -= gain * direction direction', multiplied in an order that is the same for both triangles.
  HWY_INLINE void subtract_outer(Real gain) {
    const std::size_t size = size_;
    const Real* direction = direction_.data();
    Real* row = matrix_.data();
    const Pack factor = -gain;
    if constexpr (Fixed != 0 && Fixed <= 8 * stride<Real>) {
      std::array<Pack, Fixed / stride<Real>> held;  // in registers, whatever the stores may alias
      FOREFLOW_UNROLL for (std::size_t p = 0; p < held.size(); ++p) {
        held[p] = load(direction + (p * stride<Real>));
      }
      for (std::size_t i = 0; i < size; ++i) {
        const Pack element = direction[i];
        FOREFLOW_UNROLL for (const Pack& pack : held) {
          store(row, mul_add(element * pack, factor, load(row)));
          row += stride<Real>;
        }
      }
    } else {
      for (std::size_t i = 0; i < size; ++i, row += size) {
        const Pack element = direction[i];
        for (std::size_t start = 0; start < size; start += granule<Real>) {
          FOREFLOW_UNROLL for (std::size_t k = 0; k < granule<Real>; k += stride<Real>) {
            const std::size_t j = start + k;
            store(row + j, mul_add(element * load(direction + j), factor, load(row + j)));
          }
        }
      }
    }
  }

  /// Where the signal excites nothing, P grows without bound. A weight whose variance passes the
  /// cap is therefore "measured" to be just what it is, which leaves other directions forgetting.
  FOREFLOW_APART void limit_windup() {
    scale(matrix_.data(), inflation_, matrix_.data(), size_ * size_);
    inflation_ = 1.0;
    age_ = 0;
    for (std::size_t row = 0; row < layout_.rows; ++row) {
      for (std::size_t i = row * layout_.pitch; i < (row * layout_.pitch) + layout_.columns; ++i) {
        const double cap = caps_[i];
        if (all(variance(i) > 0.0 && variance(i) <= cap)) continue;
        // So far past the cap, the subtraction would leave little but rounding errors.
        restart(!(variance(i) > 0.0 && variance(i) <= 1e12 * cap));
        const Real now = variance(i);
        copy(direction_.data(), matrix_.data() + (i * size_), size_);
        subtract_outer(select(now > cap, (1.0 - (cap / 2) / now) / now, 0.0));
      }
    }
  }

  /// For when rounding has cost P its definiteness.
  template <class Mask>
  HWY_NOINLINE void restart(Mask where) {
    if (!any(where)) return;
    for (Real& element : matrix_) element = select(where, 0.0, element);
    for (std::size_t i = 0; i < layout_.count(); ++i) {
      Real& element = variance(layout_.place(i));
      element = select(where, std::min(initial_, caps_[layout_.place(i)]), element);
    }
  }

  Row layout_;
  Size<Fixed> size_;
  double initial_;
  std::vector<double> caps_;
  Buffer<Real, Fixed * Fixed> matrix_;
  Buffer<Real, Fixed> direction_;
  Buffer<Real, Fixed> drift_shares_;
  Real inflation_ = 1.0;  ///< P is this times `matrix_`
  std::size_t age_ = 0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
