#if defined(FOREFLOW_LEARN_TRAINER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_TRAINER_INL_H
#undef FOREFLOW_LEARN_TRAINER_INL_H
#else
#define FOREFLOW_LEARN_TRAINER_INL_H
#endif

#include <span>

#include "framework/learn/covariance-inl.h"
#include "framework/learn/model.hpp"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// One error that a model hands to its trainer.
template <class Real>
struct Term {
  const Real* gradient;  ///< of the output, laid out like the weights
  Real error;
  Real weight;
};

/// A model's weights, and the settings by which they change. `Pitch` and `Rows` are as in `Layout`.
template <class Real, std::size_t Pitch = 0, std::size_t Rows = 1>
class Weights {
 public:
  static constexpr std::size_t fixed_size = Pitch * Rows;
  using Row = Layout<Real, Pitch, Rows>;

  Weights(Row layout, const Training& training, std::span<const double> initial)
      : weights_(layout.size()), layout_(layout) {
    tune(training);
    for (std::size_t i = 0; i < initial.size(); ++i) weights_[layout.place(i)] = initial[i];
  }

  void tune(const Training& training) {
    training_ = training;
    growth_ = (1 / training.forgetting) - 1;
  }

  [[nodiscard]] const Training& training() const { return training_; }
  [[nodiscard]] HWY_INLINE Row layout() const { return layout_; }
  [[nodiscard]] HWY_INLINE Real* weights() { return weights_.data(); }
  [[nodiscard]] HWY_INLINE std::size_t size() const { return layout_.size(); }
  [[nodiscard]] Real weight(std::size_t i) const { return weights_[layout_.place(i)]; }
  HWY_INLINE void shrink(Real factor) { scale(weights(), factor, weights(), size()); }
  void state(Archive& archive) { transfer(archive, "weights", weights(), layout_); }

 protected:
  HWY_INLINE void leak(Real excitation) {
    if (HWY_UNLIKELY(training_.leakage > 0)) shrink(1.0 - (excitation * training_.leakage));
  }

  /// The step of `sg` or `nsg`. `energy()` gives the weighted sum of the gradients' squares.
  template <class Energy>
  [[nodiscard]] HWY_INLINE Real gradient_step(Energy energy) const {
    if (training_.rule == Rule::sg) return training_.step;
    return training_.step / (energy() + training_.regularization);
  }

  Training training_;
  double growth_ = 0;  ///< of the covariance in one frame

 private:
  Buffer<Real, fixed_size> weights_;
  Row layout_;
};

/// The three rules by which every model learns. For a linear filter they are LMS (Widrow and Hoff,
/// 1960), NLMS (Nagumo and Noda, 1967) and RLS.
template <class Real, std::size_t Pitch = 0, std::size_t Rows = 1,
          class Matrix = UsualMatrix<Real, Pitch, Rows>>
class Trainer : public Weights<Real, Pitch, Rows> {
  using Base = Weights<Real, Pitch, Rows>;
  static constexpr std::size_t Fixed = Base::fixed_size;

 public:
  Trainer(Base::Row layout, const Training& training, std::span<const double> initial = {})
      : Base(layout, training, initial),
        covariance_(training.rule == Rule::gauss_newton ? layout : typename Base::Row(0), training),
        change_(layout.size()) {}

  /// Learns from the terms of one frame. Forgetting and leakage are in proportion to `excitation`,
  /// which is 1 as a rule, and 0 when there is nothing to learn from. A lane that skips the frame
  /// has 0 for that, for its terms' weights and for `takes_part`.
  HWY_INLINE void learn(std::span<const Term<Real>> terms, Real excitation, Real takes_part = 1.0) {
    const Training& training = this->training_;
    this->leak(excitation);
    if (training.rule == Rule::gauss_newton) return gauss_newton(terms, excitation, takes_part);
    const std::size_t size = this->size();
    const Real step = this->gradient_step([&]() FOREFLOW_INLINED {
      Real energy = 0.0;
      for (const Term<Real>& term : terms) {
        energy = mul_add(term.weight, dot(term.gradient, term.gradient, this->layout()), energy);
      }
      return energy;
    });
    const auto descend = [&](Real* onto) FOREFLOW_INLINED {
      for (const Term<Real>& term : terms) {
        add_scaled(onto, step * term.weight * term.error, term.gradient, size);
      }
    };
    if constexpr (Fixed == 0) {
      descend(this->weights());
    } else {
      Buffer<Real, Fixed> in_registers(size);
      copy(in_registers.data(), this->weights(), size);
      descend(in_registers.data());
      copy(this->weights(), in_registers.data(), size);
    }
  }

  void state(Archive& archive) {
    Base::state(archive);
    if (this->training_.rule == Rule::gauss_newton) covariance_.state(archive);
  }

 private:
  /// Takes the terms one at a time. Each error is first reduced by what the change so far explains,
  /// which makes the sum equal to the inverse of the new R times the whole gradient.
  HWY_INLINE void gauss_newton(std::span<const Term<Real>> terms, Real excitation,
                               Real takes_part) {
    const std::size_t size = this->size();
    covariance_.forget(mul_add(excitation, this->growth_, 1.0), takes_part);
    if (this->training_.drift > 0) covariance_.drift(excitation * this->training_.drift);
    for (std::size_t i = 0; i < terms.size(); ++i) {
      const Term<Real>& term = terms[i];
      const Real error =
          i == 0 ? term.error : term.error - dot(term.gradient, change_.data(), this->layout());
      const Real amount = covariance_.observe(term.gradient, term.weight, takes_part) * error;
      add_scaled(this->weights(), amount, covariance_.direction(), size);
      if (i + 1 == terms.size()) break;
      if (i == 0) {
        scale(change_.data(), amount, covariance_.direction(), size);
      } else {
        add_scaled(change_.data(), amount, covariance_.direction(), size);
      }
    }
  }

  Covariance<Real, Pitch, Rows, Matrix> covariance_;
  Buffer<Real, Fixed> change_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
