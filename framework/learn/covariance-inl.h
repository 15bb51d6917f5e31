#if defined(FOREFLOW_LEARN_COVARIANCE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_COVARIANCE_INL_H
#undef FOREFLOW_LEARN_COVARIANCE_INL_H
#else
#define FOREFLOW_LEARN_COVARIANCE_INL_H
#endif

#include "framework/learn/model.hpp"
#include "framework/simd/small_triangle-inl.h"
#include "framework/simd/symmetric-inl.h"
#include "framework/simd/tiled-inl.h"
#include "framework/simd/triangle-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

template <std::size_t Pitch, std::size_t Rows>
using MatrixInLanes =
    std::conditional_t<Pitch * Rows != 0 && Rows * padded<double>(Pitch) <= 2 * octet,
                       SmallTriangle<Pitch, Rows>, Triangle<Pitch, Rows>>;

template <class Real, std::size_t Pitch, std::size_t Rows>
using UsualMatrix =
    std::conditional_t<is_mono<Real>, Symmetric<Pitch, Rows>, MatrixInLanes<Pitch, Rows>>;

/// P, the inverse of the Gauss-Newton matrix R, kept exactly symmetric and bounded. It is updated
/// by the matrix inversion lemma, as in recursive least squares (Haykin, Adaptive Filter Theory).
template <class Real, std::size_t Pitch, std::size_t Rows, class Matrix>
class Covariance {
  using Row = Layout<Real, Pitch, Rows>;

 public:
  /// A `layout` with no columns makes one that is never used.
  Covariance(Row layout, const Training& training)
      : layout_(layout),
        initial_(1 / training.regularization),
        caps_(layout.size(), training.max_variance),
        matrix_(layout),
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
  /// Here and below, `takes_part` is 1, or 0 in a lane that is to stay as it is.
  HWY_INLINE void forget(Real growth, Real takes_part) {
    age_ = age_ + takes_part;
    if constexpr (std::is_same_v<Matrix, Tiled>) {
      if (HWY_UNLIKELY(inflation_ > large_growth && age_ >= frames_between_checks)) limit_windup();
    } else {
      if (HWY_UNLIKELY(!all(age_ < frames_between_checks))) limit_windup();
    }
    inflation_ = inflation_ * growth;
  }

  /// Lets weight i take a random walk, by adding `amount` / (i + 1) to its variance.
  HWY_INLINE void drift(Real amount) {
    matrix_.add_to_diagonal(amount / inflation_, drift_shares_.data());
  }

  /// R <- R + weight * h h'. Returns k such that the new P, times weight * h, is k * `direction()`.
  HWY_INLINE Real observe(const Real* h, Real weight, Real takes_part) {
    matrix_.multiply(direction_.data(), h);
    const Real spread = dot(h, direction_.data(), layout_);
    const Real inflated = weight * inflation_;
    Real gain = inflated / mul_add(inflated, spread, 1.0);
    if (const auto indefinite = spread * takes_part < 0.0; HWY_UNLIKELY(any(indefinite))) {
      restart(indefinite);
      gain = select(indefinite, 0.0, gain);
    }
    matrix_.subtract_outer(gain, direction_.data());
    return gain;
  }

  [[nodiscard]] HWY_INLINE const Real* direction() const { return direction_.data(); }

  void state(Archive& archive) {
    const std::size_t count = layout_.count();
    archive("covariance", count * count, [&](std::size_t i) HWY_ATTR -> double& {
      return lane_of(matrix_.at(layout_.place(i / count), layout_.place(i % count)), archive.lane);
    });
    transfer(archive, "boost", inflation_);
    transfer(archive, "age", age_);
  }

 private:
  static constexpr std::size_t Fixed = Pitch * Rows;
  static constexpr double frames_between_checks = 16;  // for wind-up, each a pass over P
  /// A large P is also left to grow by this factor. On speech, 2 to 2.5 lost no gain and 3 did.
  static constexpr double large_growth = 2;

  HWY_INLINE Real& variance(std::size_t place) { return matrix_.at(place, place); }

  /// Where the signal excites nothing, P grows without bound. A weight whose variance passes the
  /// cap is therefore "measured" to be just what it is, which leaves other directions forgetting.
  FOREFLOW_APART void limit_windup() {
    const auto due = !(age_ < frames_between_checks);
    const std::span<Real> elements = matrix_.elements();
    scale(elements.data(), select(due, inflation_, 1.0), elements.data(), elements.size());
    inflation_ = select(due, 1.0, inflation_);
    age_ = select(due, 0.0, age_);
    for (std::size_t row = 0; row < layout_.rows; ++row) {
      for (std::size_t i = row * layout_.pitch; i < (row * layout_.pitch) + layout_.columns; ++i) {
        const double cap = caps_[i];
        Real now = matrix_.diagonal(i);
        if (!any(due && !(now > 0.0 && now <= cap))) continue;
        // So far past the cap, the subtraction would leave little but rounding errors.
        restart(due && !(now > 0.0 && now <= 1e12 * cap));
        now = matrix_.diagonal(i);
        matrix_.copy_row(direction_.data(), i);
        matrix_.subtract_outer(select(due && now > cap, (1.0 - (cap / 2) / now) / now, 0.0),
                               direction_.data());
      }
    }
  }

  /// For when rounding has cost P its definiteness.
  template <class Mask>
  HWY_NOINLINE void restart(Mask where) {
    if (!any(where)) return;
    for (Real& element : matrix_.elements()) element = select(where, 0.0, element);
    for (std::size_t i = 0; i < layout_.count(); ++i) {
      Real& element = variance(layout_.place(i));
      element = select(where, std::min(initial_, caps_[layout_.place(i)]), element);
    }
  }

  Row layout_;
  double initial_;
  std::vector<double> caps_;
  Matrix matrix_;
  Buffer<Real, Fixed> direction_;
  Buffer<Real, Fixed> drift_shares_;
  Real inflation_ = 1.0;  ///< P is this times `matrix_`
  Real age_ = 0.0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
