#if defined(FOREFLOW_LINEAR_TRANSVERSAL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LINEAR_TRANSVERSAL_INL_H
#undef FOREFLOW_LINEAR_TRANSVERSAL_INL_H
#else
#define FOREFLOW_LINEAR_TRANSVERSAL_INL_H
#endif

#include "framework/base/limits.hpp"
#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"
#include "nodes/linear/linear_model.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Weights over a history of samples: what the two kinds of linear filter have in common.
/// Scaling subtracts the mean from the taps and weighs each error by the inverse of the power, so
/// the weights stay those of the unscaled signal.
template <class Real, class Learner>
class Transversal {
 public:
  Transversal(const LinearShape& shape, const Training& training)
      : scaled_(shape.memory != 0),
        history_(shape.taps()),
        trainer_(learner(shape, training)),
        taps_(trainer_.size()),
        last_taps_(granule<Real>),
        // Only a step that is too large makes a gradient rule overshoot by this much.
        tolerance_(training.rule == Rule::gauss_newton ? limits::magnitude : 1e6) {
    std::fill_n(last_taps_.begin(), shape.taps() + granule<Real> - taps_.size(), 1.0);
  }

  Learner& trainer() { return trainer_; }

 protected:
  /// The weighted sum of the history less `mean`.
  HWY_INLINE Real filter(Pack mean, Frame<Real>& frame) {
    const std::size_t body = trainer_.size() - granule<Real>;
    const Real* samples = history_.data();
    const Real* wanted = last_taps_.data();
    const auto tap = [=](std::size_t i, bool last) FOREFLOW_INLINED {
      const Pack centred = load(samples + i) - mean;
      return last ? centred * load(wanted + (i - body)) : centred;
    };
    if constexpr (requires { trainer_.respond(tap); }) {
      estimate_ = trainer_.respond(tap);
    } else {
      const auto add = [tap, taps = taps_.data(), weights = trainer_.weights()](
                           std::size_t i, Sums<1>& sum, bool last) FOREFLOW_INLINED {
        const Pack pack = tap(i, last);
        store(taps + i, pack);
        sum[0] = mul_add(pack, load(weights + i), sum[0]);
      };
      estimate_ = accumulate<1, 4>(trainer_.layout(), add)[0];
    }
    frame.require_sane(abs(estimate_) <= tolerance_ * peak_);
    return estimate_;
  }

  struct Admitted {
    Real sample;
    Real error;
    Real present;  ///< 1 or 0
  };

  /// For a filter that predicts its own input: adds `truth` to the history, or the prediction if it
  /// is missing.
  HWY_INLINE Admitted admit(Real truth, Real mean) {
    Admitted next{truth, (truth - mean) - estimate_, 1.0};
    if (const auto present = known(truth); HWY_UNLIKELY(!all(present))) {
      // Fed its own predictions, an unstable filter would run away in a long gap.
      const Real bound = 2.0 * peak_;
      next = {select(present, truth, max(-bound, min(mean + estimate_, bound))),
              select(present, next.error, 0.0), select(present, 1.0, 0.0)};
    }
    peak_ = max(peak_, next.present * abs(next.sample));
    history_.push(next.sample);
    return next;
  }

  /// Updates `level`. If this is the signal's first sample, which is the result, it fills the
  /// history.
  HWY_INLINE auto follow(Level<Real>& level, Real sample) {
    const auto first = level.starts_with(sample);
    if (HWY_UNLIKELY(level.is_young()) && any(first)) history_.fill(first, sample);
    level.update(sample);
    return first;
  }

  HWY_INLINE void train(const Frame<Real>& frame, Real error, Real weight, Real excitation) {
    if (frame.frozen()) return;
    const Term<Real> term{taps_.data(), error, weight};
    trainer_.learn({&term, 1}, excitation);
  }

  void state(Archive& archive) {
    history_.state(archive, "history");
    trainer_.state(archive);
    transfer(archive, "peak", peak_);
  }

  bool scaled_;
  History<Real> history_;
  Learner trainer_;
  Real estimate_ = 0.0;
  Real peak_ = 0.0;  ///< of all samples so far

 private:
  static Learner learner(const LinearShape& shape, const Training& training) {
    if constexpr (std::is_constructible_v<Learner, LinearShape, Training>) {
      return Learner(shape, training);
    } else {
      return Learner(typename Learner::Row(shape.taps()), training, shape.weights);
    }
  }

  Buffer<Real, Learner::fixed_size> taps_;
  Buffer<Real, granule<Real>> last_taps_;  ///< 1 for a tap, 0 for padding
  double tolerance_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
