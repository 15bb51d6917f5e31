#include "nodes/linear/linear_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/nlms_variants_model.cpp"
#include <hwy/foreach_target.h>

#include "nodes/linear/filters-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// Corrects the errors of the last few frames at once, so coloured input does not slow it (Ozeki
/// and Umeda, Electronics and Communications in Japan 67-A(5), 1984).
template <class Real>
class AffineProjection : public Weights<Real> {
 public:
  AffineProjection(const LinearShape& shape, const Training& training)
      : Weights<Real>(Layout<Real>(shape.taps()), training, shape.weights),
        count_(shape.projections),
        rows_(count_ * this->size()),
        targets_(count_),
        products_(count_ * count_),
        system_(count_ * count_),
        errors_(count_) {}

  HWY_INLINE void learn(std::span<const Term<Real>> terms, Real excitation) {
    const Training& training = this->training_;
    const Term<Real>& term = terms.front();
    const std::size_t size = this->size();
    const Layout<Real> layout = this->layout();
    newest_ = (newest_ + 1) % count_;
    scale(row(newest_), select(term.weight > 0.0, 1.0, 0.0), term.gradient, size);
    targets_[newest_] = term.error + dot(row(newest_), this->weights(), layout);
    for (std::size_t k = 0; k < count_; ++k) {
      products_[(k * count_) + newest_] = products_[(newest_ * count_) + k] =
          dot(row(k), row(newest_), layout);
      errors_[k] = term.weight * (targets_[k] - dot(row(k), this->weights(), layout));
    }
    for (std::size_t i = 0; i < system_.size(); ++i) system_[i] = term.weight * products_[i];
    for (std::size_t k = 0; k < count_; ++k) {
      Real& diagonal = system_[k * (count_ + 1)];
      // Equal rows would make the system singular if rounding lost the regularization.
      diagonal = mul_add(diagonal, 1 + 1e-12, training.regularization);
    }
    solve(system_.data(), count_, errors_.data(), count_);
    this->leak(excitation);
    for (std::size_t k = 0; k < count_; ++k) {
      add_scaled(this->weights(), training.step * errors_[k], row(k), size);
    }
  }

  void state(Archive& archive) {
    Weights<Real>::state(archive);
    transfer(archive, "rows", rows_.data(), this->layout(), count_);
    transfer(archive, "targets", targets_.data(), count_);
    transfer(archive, "products", products_.data(), products_.size());
    archive.counter("newest", newest_, count_);
  }

 private:
  Real* row(std::size_t k) { return rows_.data() + (k * this->size()); }

  std::size_t count_;
  std::size_t newest_ = 0;
  Array<Real> rows_;
  Array<Real> targets_;
  Array<Real> products_;  ///< of each row with each other
  Array<Real> system_;
  Array<Real> errors_;
};

/// NLMS whose regularization follows the gradient of the squared error (Mandic, "A
/// generalized normalized gradient descent algorithm", IEEE Signal Processing Letters 11(2), 2004).
template <class Real>
class Gngd : public Weights<Real> {
 public:
  Gngd(const LinearShape& shape, const Training& training)
      : Weights<Real>(Layout<Real>(shape.taps()), training, shape.weights),
        adaptation_(shape.adaptation),
        least_(training.regularization / (shape.memory != 0 ? 3 : 100)),
        // With scaling its usual size is known; far from that it is slow to find its way back.
        most_(shape.memory != 0 ? 3 * training.regularization : HUGE_VAL),
        regularization_(training.regularization),
        sensitivity_(this->size()) {}

  HWY_INLINE void learn(std::span<const Term<Real>> terms, Real excitation) {
    const Training& training = this->training_;
    const auto& [taps, error, weight] = terms.front();
    const std::size_t size = this->size();
    const Real slope = weight * error * dot(taps, sensitivity_.data(), this->layout());
    regularization_ = max(least_, min(regularization_ - (adaptation_ * slope), most_));
    const Real inverse = 1.0 / mul_add(weight, dot(taps, taps, this->layout()), regularization_);
    const Real amount = training.step * weight * error * inverse;
    this->leak(excitation);
    add_scaled(this->weights(), amount, taps, size);
    scale(sensitivity_.data(), amount * inverse, taps, size);
  }

  void state(Archive& archive) {
    Weights<Real>::state(archive);
    transfer(archive, "regularization", regularization_);
    transfer(archive, "sensitivity", sensitivity_.data(), this->layout());
  }

 private:
  double adaptation_;
  double least_;
  double most_;
  Real regularization_;
  Array<Real> sensitivity_;  ///< how the weights fall as the regularization rises
};

template <template <class> class Learner>
Model variant(Channels channels, const LinearShape& shape, const Training& training) {
  const auto make = [&]<class Real>(Variant<Real, 0>) {
    return make_transversal<Real, Learner<Real>>(channels, shape, training);
  };
  return in_lanes(channels) ? with_size<Pack>(0, make) : with_size<double>(0, make);
}

Model affine_projection(Channels channels, const LinearShape& shape, const Training& training) {
  return variant<AffineProjection>(channels, shape, training);
}

Model gngd(Channels channels, const LinearShape& shape, const Training& training) {
  return variant<Gngd>(channels, shape, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_affine_projection(Channels channels, const LinearShape& shape,
                             const Training& training) {
  return FOREFLOW_DISPATCH(affine_projection)(channels, shape, training);
}

Model make_gngd(Channels channels, const LinearShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(gngd)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
