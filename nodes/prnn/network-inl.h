#if defined(FOREFLOW_PRNN_NETWORK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_NETWORK_INL_H
#undef FOREFLOW_PRNN_NETWORK_INL_H
#else
#define FOREFLOW_PRNN_NETWORK_INL_H
#endif

#include "framework/learn/level-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/simd/history-inl.h"
#include "framework/threads/crew.hpp"
#include "nodes/prnn/module-inl.h"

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
        count_(shape.modules),
        row_(Sizes(shape).size),
        span_(shape.order + shape.modules - 1),
        modules_(shape.modules, Module<Real, Sizes>(Sizes(shape))),
        posted_givens_(row_ + padded<Real>(span_ + 2) + granule<Real>),
        posted_results_(count_ * result_size()),
        history_(span_),
        level_(shape.memory),
        staging_(padded<Real>(span_ + 2)),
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

  /// What the modules need of a frame.
  struct Givens {
    const Real* weights;
    const Real* samples;
    Real mean;
    Real gain;
  };

  [[nodiscard]] HWY_INLINE Givens givens(const Real* weights) const {
    return {weights, history_.data(), level_.mean(), gain_};
  }

  /// Copies them for other threads, which then read nothing that this one changes.
  void post_givens(const Real* weights) {
    staging_[0] = level_.mean();
    staging_[1] = gain_;
    std::copy_n(history_.data(), span_, staging_.data() + 2);
    post(posted_givens_.data(), weights, row_ * sizeof(Real));
    post(posted_givens_.data() + row_, staging_.data(), staging_.size() * sizeof(Real));
  }

  void prefetch_givens() const { prefetch(posted_givens_.data(), posted_givens_.size()); }

  [[nodiscard]] HWY_INLINE Givens posted_givens() const {
    const Real* packet = posted_givens_.data();
    return {packet, packet + row_ + 2, packet[row_], packet[row_ + 1]};
  }

  /// Takes the modules from `first` up to `end` to their outputs. `receive` is called just before
  /// the result of module `end` is needed. `upstream`, if not null, is a signal that the last
  /// module takes in place of its own output.
  template <class Receive>
  HWY_INLINE void evaluate(const Givens& given, std::size_t first, std::size_t end,
                           const Real* upstream, Receive receive) {
    const bool last = end == count_;
    const auto differentiate = [&](std::size_t i) FOREFLOW_INLINED {
      modules_[i].differentiate(given.weights, i + 1 == count_ ? nullptr : gradient(i + 1, end));
    };
    std::size_t begun = end;
    const auto begin_down_to = [&](std::size_t lowest) FOREFLOW_INLINED {
      for (; begun > lowest; --begun) {
        modules_[begun - 1].begin(given.weights, given.samples + begun - 1, given.mean, given.gain,
                                  amplitude_, begun == count_ && !upstream);
      }
    };
    // In a crew, all begin while the neighbouring thread is still at work. Alone, the steps of
    // neighbouring modules alternate, so that the processor has work while it waits for an output.
    begin_down_to(first == 0 && last ? end - 1 : first);
    receive();
    if (!last) prefetch(result(end), (first == 0 ? count_ - end : 1) * result_size());
    Real input = last && upstream ? scaled(*upstream) : output(last ? end - 1 : end, end);
    for (std::size_t i = end; i-- > first;) {
      begin_down_to(std::max(first + 1, i) - 1);
      input = modules_[i].fire(sigmoid_, input);
      if (i + 1 < end) differentiate(i + 1);
    }
    differentiate(first);
  }

  /// Makes the results of those modules available to other threads.
  void hand_over(std::size_t first, std::size_t end) {
    for (std::size_t i = first; i < end; ++i) {
      post(&posted_results_[i * result_size()], modules_[i].result(), result_size() * sizeof(Real));
    }
  }

  /// Completes their frame. Needs neither the weights nor the signal, so those may move on.
  HWY_INLINE void finish(std::size_t first, std::size_t end) {
    for (std::size_t i = end; i-- > first;) modules_[i].finish();
  }

  /// Takes in the sample that was predicted, and returns each module's error, the earliest to be
  /// ready first.
  HWY_INLINE std::span<const Term<Real>> take(Real truth, std::size_t own_modules) {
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
      level_.update(HWY_LIKELY(all(present)) ? truth
                                             : select(present, truth, level_.stand_in(sample)));
      weight = min(1.0, before * level_.inverse_power());
      rescale();
    }
    for (std::size_t i = 0; i < count_; ++i) {
      const Real target = (history_[i] - mean) * gain;
      terms_[count_ - 1 - i] = {gradient(i, own_modules), target - output(i, own_modules),
                                weight * present_[i] * emphases_[i]};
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
  /// For a thread whose own modules stop at `end`.
  [[nodiscard]] HWY_INLINE const Real* gradient(std::size_t i, std::size_t end) const {
    return i < end ? modules_[i].gradient() : result(i);
  }
  [[nodiscard]] HWY_INLINE Real output(std::size_t i, std::size_t end) const {
    return i < end ? modules_[i].output() : result(i)[row_];
  }

  [[nodiscard]] HWY_INLINE std::size_t result_size() const { return row_ + granule<Real>; }
  [[nodiscard]] HWY_INLINE const Real* result(std::size_t i) const {
    return &posted_results_[i * result_size()];
  }

  static void prefetch(const Real* start, std::size_t count) {
    for (std::size_t i = 0; i < count; i += granule<Real>) __builtin_prefetch(start + i);
  }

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
  std::size_t count_;
  std::size_t row_;   ///< the padded count of weights
  std::size_t span_;  ///< of the samples that the modules see
  SecludedVector<Module<Real, Sizes>> modules_;
  SecludedVector<Real> posted_givens_;
  SecludedVector<Real> posted_results_;  ///< each module's gradient and output

  // Only the thread that trains touches the rest.
  alignas(2 * cache_line) Real gain_ = 1.0;  ///< from the signal's units to the network's
  Real spread_ = 1.0;                        ///< and back
  History<Real> history_;
  Level<Real> level_;
  Array<Real> staging_;
  std::vector<double> emphases_;
  Array<Real> present_;  ///< 0 for each module whose target is missing
  std::vector<Term<Real>> terms_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
