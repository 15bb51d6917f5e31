#pragma once

#include <memory>

#include "framework/base/aligned.hpp"
#include "framework/base/archive.hpp"
#include "framework/learn/trainable.hpp"

namespace foreflow::dsp {

/// What a trained PRNN is told before each frame. Every feature is free of the signal's level and
/// offset, and none depends on the network. Weights are only valid for these very features, so a
/// change to them needs a new version of the weights file.
///
/// The first `terms` features are the network's regressors too: it gives each a gain.
class Features {
 public:
  static constexpr std::size_t depth = 8;  ///< of each history
  static constexpr std::size_t terms(std::size_t predictions) { return 2 * (predictions + depth); }
  static constexpr std::size_t count(std::size_t predictions) {
    return terms(predictions) + (2 * predictions) + 9;
  }
  /// Of a row of features. The padding at its end is left alone.
  static constexpr std::size_t pitch(std::size_t predictions) {
    return round_up(count(predictions), 16);
  }
  static std::unique_ptr<Features> make(std::size_t predictions, double rate);
  virtual ~Features() = default;

  /// For each frame, takes its predictions. Fills a row, the prediction that is to be corrected,
  /// and the target's unit. Then, unless `truths` is null, does `observe` too.
  virtual void describe(const double* predictions, const double* truths, float* rows, double* bases,
                        std::span<Lesson::Target> targets) = 0;
  /// Takes the truth of the frame that was described, and returns the error of its first
  /// prediction.
  virtual double observe(double truth) = 0;
  virtual void state(Archive& archive) = 0;
};

}  // namespace foreflow::dsp
