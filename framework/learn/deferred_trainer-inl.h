#if defined(FOREFLOW_LEARN_DEFERRED_TRAINER_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_DEFERRED_TRAINER_INL_H
#undef FOREFLOW_LEARN_DEFERRED_TRAINER_INL_H
#else
#define FOREFLOW_LEARN_DEFERRED_TRAINER_INL_H
#endif

#include "framework/learn/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// `sg` and `nsg` for a model whose gradient is its input.
///
/// Each change is added to the weights a frame late, in the pass that filters, and the output is
/// corrected for it: (w + a g) . x = w . x + a (g . x). The result is the same, but the long
/// products no longer wait for the last error, and the weights are read once instead of twice.
template <class Real, std::size_t Fixed>
class DeferredTrainer : public Weights<Real, Fixed> {
  using Base = Weights<Real, Fixed>;

 public:
  DeferredTrainer(Base::Row layout, const Training& training, std::span<const double> initial)
      : Base(layout, training, initial), gradient_(layout.size()) {}

  /// The output for the input whose packs are `input(i, last)`.
  template <class Input>
  HWY_INLINE Real respond(Input input) {
    const auto add = [input, amount = Pack(amount_), weights = this->weights(),
                      gradient = gradient_.data()](std::size_t i, Sums<3>& sums,
                                                   bool last) FOREFLOW_INLINED {
      const Pack x = input(i, last);
      const Pack w = load(weights + i);
      const Pack g = load(gradient + i);
      store(weights + i, mul_add(amount, g, w));
      store(gradient + i, x);
      sums = {mul_add(x, w, sums[0]), mul_add(x, g, sums[1]), mul_add(x, x, sums[2])};
    };
    const auto [output, overlap, energy] = accumulate<3, 2>(this->layout(), add);
    energy_ = energy;
    const Real corrected = mul_add(amount_, overlap, output);
    amount_ = 0.0;
    return corrected;
  }

  HWY_INLINE void learn(std::span<const Term<Real>> terms, Real excitation) {
    this->leak(excitation);
    const Term<Real>& term = terms.front();
    amount_ = this->gradient_step([&]() FOREFLOW_INLINED { return term.weight * energy_; }) *
              term.weight * term.error;
  }

  [[nodiscard]] Real weight(std::size_t i) const {
    return mul_add(amount_, gradient_[i], Base::weight(i));
  }

  HWY_INLINE void shrink(Real factor) {
    Base::shrink(factor);
    amount_ = amount_ * factor;
  }

  void state(Archive& archive) {
    Base::state(archive);
    transfer(archive, "pending_amount", amount_);
    transfer(archive, "pending_gradient", gradient_.data(), this->layout());
  }

 private:
  Buffer<Real, Fixed> gradient_;
  Real amount_ = 0.0;
  Real energy_ = 0.0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
