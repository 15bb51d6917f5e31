#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "framework/base/archive.hpp"

namespace foreflow {
class Crew;
}

namespace foreflow::dsp {

/// A power below this counts as silence. It keeps every reciprocal finite.
inline constexpr double least_power = 1e-120;

/// Frames over which a level is measured, as a rule: 4 ms at 16 kHz.
inline constexpr double usual_level_memory = 64;

enum class Rule : std::uint8_t { sg, nsg, gauss_newton };

/// How weights are changed. docs/algorithms.md has the equations.
struct Training {
  Rule rule = Rule::sg;
  double step = 0;
  double forgetting = 1;
  double regularization = 0;
  double least_energy = least_power;  ///< that `nsg` divides by, the regularization included
  double max_variance = 0;
  double leakage = 0;
  double drift = 0;
  /// If not 0, the weights after this many have `lesser_variance` as their cap.
  std::size_t free_weights = 0;
  double lesser_variance = 0;
};

/// The widths of a model's streams. Each output channel has a kernel, or a lane of one, to itself.
struct Channels {
  std::size_t inputs;
  std::size_t outputs;
  bool suit_lanes;
};

/// Where a model finds its block of frames and puts its results. All that a node may lack is null.
struct Streams {
  const double* in;
  const double* target;    ///< what is predicted, which may be `in`
  const double* base;      ///< a prediction of the target to improve on
  const double* upstream;  ///< the output of the link before, in a chain of models
  double* out;
  double* error;
  double* weights;
  bool frozen;  ///< the weights are to stay as they are
};

/// An adaptive model of some number of channels, compiled for this processor.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  /// Returns false if the model has diverged.
  [[nodiscard]] virtual bool predict(const Streams& streams, std::size_t frame) = 0;
  virtual void learn(const Streams& streams, std::size_t frame) = 0;
  /// The same as both for each frame in turn, with the help of `crew` unless that is null. Returns
  /// how many frames every channel completed, which is fewer if the model has diverged.
  [[nodiscard]] virtual std::size_t run(const Streams& streams, std::size_t frames, Crew* crew) = 0;

  /// The rule must stay the same.
  virtual void tune(const Training& training) = 0;
  virtual void state(Archive& archive) = 0;
  /// Adds the first channel's "weights", and whatever else is worth a look.
  virtual void describe(std::map<std::string, std::vector<double>>& traces) = 0;
};

}  // namespace foreflow::dsp
