#include "nodes/linear/lattice_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/lattice_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

using Octet = InlineArray<double, octet>;

/// The least-squares lattice with a priori errors and error feedback (Ling, Manolakis and Proakis,
/// 1986). Two signals take turns in it, each with coefficients of its own (Sakai, 1982).
///
/// The stages are cut into eight sections, which lie side by side: a row holds one stage of
/// each. So the sections advance together, on any width of vector.
class Stages {
 public:
  explicit Stages(std::size_t order) : rows_(order / octet) {}

  /// Forgets everything, and takes errors to have had this energy.
  void restart(double energy) {
    Row blank;
    blank.conversions.fill(1);
    for (Turn& turn : blank.turns) {
      turn.forward_energies.fill(energy);
      turn.backward_energies.fill(energy);
    }
    std::ranges::fill(rows_, blank);
  }

  /// What each section adds to the prediction of this signal's next sample.
  HWY_INLINE void predict(std::size_t signal, Octet& parts) const {
    for (std::size_t s = 0; s < octet; s += Pack::lanes) {
      Pack sum;
      for (const Row& row : rows_) {
        sum =
            mul_add(load(&row.turns[signal].forward_gains[s]), load(&row.backward_errors[s]), sum);
      }
      store(&parts[s], sum);
    }
  }

  struct Step {
    double weight;  ///< of the sample: 1, or 0 to learn nothing
    double forgetting;
    double floor;  ///< added to each energy
  };

  /// Takes in that sample. `errors` are what the sections before each have left of it.
  HWY_INLINE void advance(std::size_t signal, const Octet& errors, Step step) {
    // What leaves the last stage of a section enters the first of the next.
    std::array<double, octet + 1> first_betas{errors[0]};
    std::array<double, octet + 1> first_gammas{1};
    for (std::size_t s = 0; s < octet; s += Pack::lanes) {
      Pack eta = load(&errors[s]);
      Pack next_beta;
      Pack next_gamma;
      for (Row& row : rows_) {
        Turn& turn = row.turns[signal];
        const Pack beta = load(&row.backward_errors[s]);
        const Pack gamma = load(&row.conversions[s]);
        const Pack forward_gain = load(&turn.forward_gains[s]);
        const Pack backward_gain = load(&turn.backward_gains[s]);
        const Pack weighted_eta = step.weight * gamma * eta;
        const Pack weighted_beta = step.weight * gamma * beta;
        const Pack kept = mul_add(step.forgetting, load(&turn.forward_energies[s]), step.floor);
        const Pack forward = mul_add(weighted_eta, eta, kept);
        const Pack backward =
            mul_add(weighted_beta, beta,
                    mul_add(step.forgetting, load(&turn.backward_energies[s]), step.floor));
        const Pack per_both = 1.0 / (forward * backward);
        const Pack per_forward = backward * per_both;
        store(&row.backward_errors[s], next_beta);
        store(&row.conversions[s], next_gamma);
        next_beta = mul_add(-backward_gain, eta, beta);
        next_gamma = gamma * kept * per_forward;
        eta = mul_add(-forward_gain, beta, eta);
        store(&turn.forward_gains[s],
              mul_add(weighted_beta * eta, forward * per_both, forward_gain));
        store(&turn.backward_gains[s],
              mul_add(weighted_eta * next_beta, per_forward, backward_gain));
        store(&turn.forward_energies[s], forward);
        store(&turn.backward_energies[s], backward);
      }
      store(&first_betas[s + 1], next_beta);
      store(&first_gammas[s + 1], next_gamma);
    }
    copy(rows_.front().backward_errors.data(), first_betas.data(), octet);
    copy(rows_.front().conversions.data(), first_gammas.data(), octet);
  }

  void state(Archive& archive) { archive.parts("row", rows_); }

 private:
  struct Turn {
    Octet forward_gains{octet};  ///< the reflection coefficients
    Octet backward_gains{octet};
    Octet forward_energies{octet};
    Octet backward_energies{octet};

    void state(Archive& archive) {
      archive("forward_gains", forward_gains);
      archive("backward_gains", backward_gains);
      archive("forward_energies", forward_energies);
      archive("backward_energies", backward_energies);
    }
  };

  struct Row {
    Octet backward_errors{octet};
    Octet conversions{octet};  ///< from a priori errors to a posteriori ones
    std::array<Turn, 2> turns;

    void state(Archive& archive) {
      archive("backward_errors", backward_errors);
      archive("conversions", conversions);
      archive.parts("turn", turns);
    }
  };

  std::vector<Row> rows_;
};

/// Late stages may add more noise than they remove, so each section's part is scaled by the share
/// of it that would have been best of late.
class Lattice {
 public:
  explicit Lattice(const LatticeShape& shape) : shape_(shape), stages_(shape.order) {}

  [[nodiscard]] std::span<const double> weights() const { return shares_; }

  HWY_INLINE double predict(Frame<double>& frame) {
    if (frame.streams.upstream) take_reference(frame);
    stages_.predict(own, parts_);
    double sum = 0;
    for (std::size_t s = 0; s < octet; ++s) sum += shares_[s] * parts_[s];
    return prediction_ = max(min(sum, 2 * peak_), -2 * peak_);
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    const double truth = frame.target();
    learning_ = !silence_(truth) && known(truth) && !frame.frozen() ? 1 : 0;
    peak_ = max(abs(truth), peak_);
    age_ += age_ > 0 ? learning_ : 0;
    const Octet errors = advance(own, known(truth) ? truth : prediction_, learning_ > 0);
    if (learning_ > 0 && age_ > 0) weigh(errors, truth - prediction_);
    return truth - prediction_;
  }

  void state(Archive& archive) {
    stages_.state(archive);
    silence_.state(archive);
    archive("shares", shares_);
    archive("agreements", agreements_);
    archive("energies", energies_);
    archive("error_power", error_power_);
    archive("reference", reference_);
    archive("peak", peak_);
    archive("largest", largest_);
    archive("age", age_);
    archive("learning", learning_);
  }

 private:
  static constexpr std::size_t own = 0;
  static constexpr std::size_t other = 1;

  // These were searched on the music of docs/accuracy.md, and none is critical.
  static constexpr double growth = 0.1;  ///< of the memories in each frame, from the start
  static constexpr double share_memory = 150;
  static constexpr double error_memory = 30;
  static constexpr double outlier_weight = 0.005;  ///< keeps one wild part from ruling a share

  /// A missing value repeats the last.
  HWY_INLINE void take_reference(const Frame<double>& frame) {
    const double given = frame.upstream();
    if (!known(reference_)) {
      if (!(abs(given) > 0)) return;
      age_ = 0;
    }
    reference_ = known(given) ? given : reference_;
    stages_.predict(other, parts_);
    advance(other, reference_, learning_ > 0);
  }

  /// Returns what the sections before each have left of the sample.
  HWY_INLINE Octet advance(std::size_t signal, double sample, bool learning) {
    Octet errors(octet);
    if (HWY_UNLIKELY(age_ == 0 && sample == 0)) return errors;
    largest_ = max(largest_, abs(sample));
    errors[0] = sample;
    for (std::size_t s = 1; s < octet; ++s) errors[s] = errors[s - 1] - parts_[s - 1];
    // An error so large means that rounding has wrecked the stages.
    if (HWY_UNLIKELY(age_ == 0 || !(abs(errors.back() - parts_.back()) <= 1e9 * largest_))) {
      restart();
      errors.fill(sample);
    }
    // The lattice takes the signal to rise out of silence, so at first it must forget quickly.
    const double memory = min(shape_.memory, static_cast<double>(shape_.order) + (growth * age_));
    const double floor = (1e-20 * largest_ * largest_) + least_power;  // below 32-bit rounding
    stages_.advance(signal, errors,
                    learning ? Stages::Step{1, 1 - (1 / memory), floor} : Stages::Step{0, 1, 0});
    return errors;
  }

  HWY_NOINLINE void restart() {
    error_power_ = (largest_ * largest_) + least_power;
    stages_.restart(1e-4 * error_power_);  // so little that the first samples outweigh it
    for (Octet* numbers : {&parts_, &shares_, &agreements_, &energies_}) numbers->fill(0);
    age_ = 1;
  }

  HWY_INLINE void weigh(const Octet& errors, double error) {
    smooth(error_power_, error * error, 1 / error_memory);
    const Pack rate = 1 / min(share_memory, 2 + (growth * age_));
    for (std::size_t s = 0; s < octet; s += Pack::lanes) {
      const Pack part = load(&parts_[s]);
      const Pack before = load(&errors[s]);
      const Pack weighted = part / mul_add(outlier_weight, mul_add(part, part, before * before),
                                           error_power_ + least_power);
      Pack agreement = load(&agreements_[s]);
      Pack energy = load(&energies_[s]);
      smooth(agreement, weighted * before, rate);
      smooth(energy, weighted * part, rate);
      store(&agreements_[s], agreement);
      store(&energies_[s], energy);
      store(&shares_[s], max(min(agreement / (energy + 1e-9), 1.0), 0.0));
    }
    // A section is of no use without those before it.
    for (std::size_t s = octet - 1; s > 0; --s) shares_[s - 1] = max(shares_[s - 1], shares_[s]);
    shares_[0] = 1;
  }

  LatticeShape shape_;
  Stages stages_;
  SilenceDetector<double> silence_;
  Octet parts_{octet};
  Octet shares_{octet};
  Octet agreements_{octet};
  Octet energies_{octet};
  double error_power_ = 0;
  double reference_ = std::numeric_limits<double>::quiet_NaN();
  double peak_ = 0;      ///< of the signal
  double largest_ = 0;   ///< of the signal and the reference
  double age_ = 0;       ///< 0 until there is a sample that is not 0
  double learning_ = 0;  ///< 1 if it learned from the last sample
  double prediction_ = 0;
};

Model lattice(Channels channels, const LatticeShape& shape) {
  return make_model<double, Lattice>(channels, shape);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_lattice(Channels channels, const LatticeShape& shape) {
  return FOREFLOW_DISPATCH(lattice)(channels, shape);
}

}  // namespace foreflow::dsp
#endif
