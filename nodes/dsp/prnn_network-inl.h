#if defined(FOREFLOW_DSP_PRNN_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_DSP_PRNN_NETWORK_INL_H
#undef FOREFLOW_DSP_PRNN_NETWORK_INL_H
#else
#define FOREFLOW_DSP_PRNN_NETWORK_INL_H
#endif

#include "nodes/dsp/history-inl.h"
#include "nodes/dsp/level-inl.h"
#include "nodes/dsp/prnn_module-inl.h"
#include "nodes/dsp/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The modules of a PRNN and the signal that they see, for weights that someone else keeps.
/// Module 0 makes the prediction; each later one works a frame further in the past.
template <class Real, class Sizes>
class Network {
 public:
  explicit Network(const PrnnShape& shape)
      : sigmoid_(shape.activation, shape.slope, shape.memory != 0),
        scaled_(shape.memory != 0),
        amplitude_(scaled_ ? shape.amplitude : 1),
        history_(shape.order + shape.modules - 1),
        level_(shape.memory),
        modules_(shape.modules, Module<Real, Sizes>(Sizes(shape))),
        count_(shape.modules),
        present_(shape.modules, 1.0),
        terms_(shape.modules) {
    for (std::size_t i = 0; i < count_; ++i) emphases_.push_back(std::pow(shape.emphasis, i));
    rescale();
  }

  [[nodiscard]] HWY_INLINE std::size_t size() const { return count_; }
  [[nodiscard]] const Sigmoid& sigmoid() const { return sigmoid_; }
  [[nodiscard]] HWY_INLINE Real drive() const { return modules_[0].drive(); }
  [[nodiscard]] HWY_INLINE Real prediction() const {
    return mul_add(modules_[0].output(), spread_, level_.mean());
  }

  /// Takes the modules from `first` up to `end` to their outputs. `receive` is called just before
  /// the result of module `end` is needed. `upstream`, if not null, is a signal that the last module
  /// takes in place of its own output.
  template <class Receive>
  HWY_INLINE void evaluate(const Real* weights, std::size_t first, std::size_t end,
                           const Real* upstream, Receive receive) {
    const bool last = end == count_;
    const auto differentiate = [&](std::size_t i) HWY_ATTR {
      modules_[i].differentiate(weights, i + 1 == count_ ? nullptr : modules_[i + 1].gradient());
    };
    std::size_t begun = end;
    const auto begin_down_to = [&](std::size_t lowest) HWY_ATTR {
      for (; begun > lowest; --begun) {
        modules_[begun - 1].begin(weights, history_.data() + begun - 1, level_.mean(), gain_, amplitude_, begun == count_ && !upstream);
      }
    };
    // In a crew, all begin while the neighbouring thread is still at work. Alone, the steps of
    // neighbouring modules alternate, so that the processor has work while it waits for an output.
    begin_down_to(first == 0 && last ? end - 1 : first);
    receive();
    Real input = last && upstream ? scaled(*upstream) : modules_[last ? end - 1 : end].output();
    for (std::size_t i = end; i-- > first;) {
      begin_down_to(std::max(first + 1, i) - 1);
      input = modules_[i].fire(sigmoid_, input);
      if (i + 1 < end) differentiate(i + 1);
    }
    differentiate(first);
  }

  /// Completes their frame. Needs neither the weights nor the signal, so those may move on.
  HWY_INLINE void finish(std::size_t first, std::size_t end) {
    for (std::size_t i = end; i-- > first;) modules_[i].finish();
  }

  /// Takes in the sample that was predicted, and returns each module's error, the earliest to be
  /// ready first.
  HWY_INLINE std::span<const Term<Real>> take(Real truth) {
    const auto present = known(truth);
    const Real sample = HWY_LIKELY(all(present)) ? truth : select(present, truth, prediction());
    for (std::size_t i = count_ - 1; i > 0; --i) present_[i] = present_[i - 1];
    present_[0] = select(present, 1.0, 0.0);
    history_.push(sample);
    Real weight = 1.0;
    const Real mean = level_.mean();
    const Real gain = gain_;
    if (scaled_) {
      if (HWY_UNLIKELY(level_.is_young()) && any(level_.starts_with(sample))) {
        history_.fill(level_.starts_with(sample), sample);
        for (Real& flag : present_) flag = select(level_.starts_with(sample), 0.0, flag);
      }
      // An onset is far outside the scale at which it was predicted, and counts for that much less.
      const Real before = level_.power();
      level_.update(HWY_LIKELY(all(present)) ? truth : select(present, truth, level_.stand_in(sample)));
      weight = min(1.0, before * level_.inverse_power());
      rescale();
    }
    for (std::size_t i = 0; i < count_; ++i) {
      const Real target = (history_[i] - mean) * gain;
      terms_[count_ - 1 - i] = {modules_[i].gradient(), target - modules_[i].output(), weight * present_[i] * emphases_[i]};
    }
    return terms_;
  }

  /// The derivative of the prediction by each module's output, in the last frame.
  [[nodiscard]] std::vector<double> influences() const {
    std::vector<double> influences{1};
    for (std::size_t i = 1; i < count_; ++i) {
      Real coupling = modules_[i - 1].coupling();
      influences.push_back(influences.back() * lane_of(coupling, 0));
    }
    return influences;
  }

  void state(Archive& archive) {
    history_.state(archive, "history");
    transfer(archive, "present", present_.data(), count_);
    archive.part("level", level_);
    archive.parts("module", modules_);
    rescale();
  }

 private:
  [[nodiscard]] HWY_INLINE Real scaled(Real sample) const {
    if (!scaled_) return sample;
    const double bound = 100 * amplitude_;  // for when this signal is silent and the other is not
    return max(-bound, min((sample - level_.mean()) * gain_, bound));
  }

  HWY_INLINE void rescale() {
    if (!scaled_) return;
    const Real deviation = sqrt(level_.power());
    spread_ = deviation * (1 / amplitude_);
    gain_ = deviation * level_.inverse_power() * amplitude_;
  }

  Sigmoid sigmoid_;
  bool scaled_;
  double amplitude_;  ///< of the scaled signal, and so also of the bias input
  Real gain_ = 1.0;    ///< from the signal's units to the network's
  Real spread_ = 1.0;  ///< and back
  History<Real> history_;
  Level<Real> level_;
  std::vector<Module<Real, Sizes>> modules_;
  std::size_t count_;
  std::vector<double> emphases_;
  Array<Real> present_;  ///< 0 for each module whose target is missing
  std::vector<Term<Real>> terms_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
