#if defined(FOREFLOW_PRNN_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_NETWORK_INL_H
#undef FOREFLOW_PRNN_NETWORK_INL_H
#else
#define FOREFLOW_PRNN_NETWORK_INL_H
#endif

#include "framework/learn/level-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"
#include "framework/threads/lockstep.hpp"
#include "nodes/prnn/equations-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The M modules, each of which takes the output of the next. Module 0 makes the prediction, and
/// each later one works a frame further in the past. This is a chain as `Lockstep` describes it.
template <class Real, std::size_t N, std::size_t Pitch>
class Modules {
 public:
  using Number = Real;
  using Inputs = std::array<const Real*, 3>;  ///< s from s(n-1) back; its mean and gain; W

  explicit Modules(const PrnnShape& shape)
      : phi(shape.activation, shape.slope, shape.scaled()),
        bias(shape.scaled() ? shape.amplitude : 1),
        matrix(shape.columns(), shape.neurons),
        count_(shape.modules),
        span_(shape.span()),
        closed_(!shape.has_upstream),
        modules_(count_, Module<Real, N, Pitch>(shape, bias)) {}

  /// A module's sensitivities lag by a step, so that the processor has work while it awaits the
  /// next output.
  FOREFLOW_FLAT void forward(const Inputs& inputs) {
    const auto [s, scale, w] = inputs;
    const Pack mean = scale[0];
    const Pack gain = scale[1];
    auto* const first = modules_.data();
    auto* const last = &modules_.back();
    const Real* taps = s + count_;
    Real y = last_input();
    for (auto* module = last + 1; module != first;) {
      --module;
      module->begin(w, --taps, mean, gain, closed_ && module == last);
    }
    y = last->activate(phi, y);
    const Real* next = nullptr;
    for (auto* module = last; module != first; next = (module--)->result()) {
      y = module[-1].activate(phi, y);
      module->differentiate(w, next);
      module->finish();
    }
    first->differentiate(w, next);
    first->finish();
  }

  FOREFLOW_FLAT void begin(std::size_t i, const Inputs& inputs) {
    const auto [s, scale, w] = inputs;
    modules_[i].begin(w, s + i, scale[0], scale[1], closed_ && i + 1 == count_);
  }
  FOREFLOW_FLAT void complete(std::size_t i, const Inputs& inputs, const Real* next) {
    modules_[i].activate(phi, next ? next[matrix.size()] : last_input());
    modules_[i].differentiate(inputs[2], next);
  }
  FOREFLOW_FLAT void finish(std::size_t i) { modules_[i].finish(); }

  [[nodiscard]] const Real* result(std::size_t i) const { return modules_[i].result(); }
  [[nodiscard]] const Module<Real, N, Pitch>& at(std::size_t i) const { return modules_[i]; }
  [[nodiscard]] std::size_t size() const { return count_; }
  [[nodiscard]] std::size_t result_size() const { return matrix.size() + granule<Real>; }
  [[nodiscard]] std::array<std::size_t, 3> input_sizes() const { return {span_, 2, matrix.size()}; }
  void state(Archive& archive) { archive.parts("module", modules_); }

  Sigmoid phi;
  double bias;  ///< the paper's 1, or else the deviation of the scaled signal
  Module<Real, N, Pitch>::Matrix matrix;
  Real upstream = 0.0;  ///< for a shape that has one, the last module's first feedback input

 private:
  [[nodiscard]] HWY_INLINE Real last_input() const {
    return closed_ ? modules_[count_ - 1].output() : upstream;
  }

  std::size_t count_;
  std::size_t span_;
  bool closed_;
  SecludedVector<Module<Real, N, Pitch>> modules_;
};

/// The modules and the signal that they see, for weights that someone else keeps.
template <class Real, std::size_t N, std::size_t Pitch>
class Network {
 public:
  [[gnu::cold]] explicit Network(const PrnnShape& shape)
      : modules(Modules<Real, N, Pitch>(shape)),
        scaled_(shape.scaled()),
        history_(shape.span()),
        level_(shape.memory),
        present_(shape.modules, 1.0),
        terms_(shape.modules) {
    for (std::size_t i = 0; i < shape.modules; ++i) {
      emphases_.push_back(portable::pow(shape.emphasis, static_cast<double>(i)));
    }
    rescale();
  }

  HWY_INLINE void set_upstream(Real sample) {
    const double bound =
        100 * modules->bias;  // for when this signal is silent and the other is not
    modules->upstream =
        scaled_ ? max(-bound, min((sample - scale_[0]) * scale_[1], bound)) : sample;
  }

  // A frame is `predict`, `errors` and `finish`. The weights may change before the last.

  HWY_INLINE Real predict(const Real* weights) {
    modules.forward({history_.data(), scale_.data(), weights});
    return prediction();
  }

  /// Takes in s(n), and returns e_i of (9) with its weight in (10), from the last module down.
  HWY_INLINE std::span<const Term<Real>> errors(Real truth) {
    const Real mean = scale_[0];
    const Real gain = scale_[1];
    const Real weight = take(truth);
    const std::size_t count = modules->size();
    for (std::size_t i = 0; i < count; ++i) {
      const Real* pi = modules.result(i);
      const Real y = pi[modules->matrix.size()];
      terms_[count - 1 - i] = {pi, ((history_[i] - mean) * gain) - y,
                               weight * present_[i] * emphases_[i]};
    }
    return terms_;
  }

  HWY_INLINE void finish(const Real* weights) {
    modules.finish({history_.data(), scale_.data(), weights});
  }

  [[nodiscard]] HWY_INLINE Real prediction() const {
    return mul_add(modules->at(0).output(), spread_, scale_[0]);
  }

  void state(Archive& archive) {
    history_.state(archive, "history");
    transfer(archive, "present", present_.data(), present_.size());
    archive.part("level", level_);
    modules->state(archive);
    rescale();
  }

  Lockstep<Modules<Real, N, Pitch>> modules;

 private:
  /// Adds a sample, or its prediction if it is missing. Returns how much this frame is to count.
  HWY_INLINE Real take(Real truth) {
    const auto present = known(truth);
    const Real sample = HWY_LIKELY(all(present)) ? truth : select(present, truth, prediction());
    for (std::size_t i = modules->size() - 1; i > 0; --i) present_[i] = present_[i - 1];
    present_[0] = select(present, 1.0, 0.0);
    history_.push(sample);
    if (!scaled_) return 1.0;
    if (HWY_UNLIKELY(level_.is_young()) && any(level_.starts_with(sample))) {
      history_.fill(level_.starts_with(sample), sample);
      for (Real& flag : present_) flag = select(level_.starts_with(sample), 0.0, flag);
    }
    const Real before = level_.power();
    level_.update(HWY_LIKELY(all(present)) ? truth
                                           : select(present, truth, level_.stand_in(sample)));
    rescale();
    // An onset is far outside the scale at which it was predicted, and counts for that much less.
    return min(1.0, before * level_.inverse_power());
  }

  HWY_INLINE void rescale() {
    if (!scaled_) return;
    const Real deviation = sqrt(level_.power());
    spread_ = deviation * (1 / modules->bias);
    scale_[0] = level_.mean();
    scale_[1] = deviation * level_.inverse_power() * modules->bias;
  }

  bool scaled_;
  std::array<Real, 2> scale_{0.0, 1.0};  ///< the mean, and the gain into the network's units
  Real spread_ = 1.0;                    ///< the gain back
  History<Real> history_;
  Level<Real> level_;
  std::vector<double> emphases_;  ///< the powers of lambda
  Array<Real> present_;           ///< 0 for each module whose target is missing
  std::vector<Term<Real>> terms_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
