#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "framework/base/archive.hpp"

namespace foreflow::dsp {

enum class Rule : std::uint8_t { sg, nsg, gauss_newton };

/// How weights are changed. docs/algorithms.md has the equations.
struct Training {
  Rule rule = Rule::sg;
  double step = 0;
  double forgetting = 1;
  double regularization = 0;
  double max_variance = 0;
  double leakage = 0;
  double drift = 0;
  /// If not 0, the weights after this many have `lesser_variance` as their cap.
  std::size_t free_weights = 0;
  double lesser_variance = 0;
  bool frozen = false;
};

/// Where a model finds its block of frames and puts its results.
struct Streams {
  const double* in = nullptr;
  const double* side = nullptr;  ///< the target, or a module's upstream; may be null
  double* out = nullptr;
  double* error = nullptr;    ///< may be null
  double* weights = nullptr;  ///< may be null
};

/// An adaptive model of some number of channels, compiled for this processor.
class Model {
 public:
  Model() = default;
  Model(const Model&) = delete;
  Model& operator=(const Model&) = delete;
  virtual ~Model() = default;

  virtual void predict(const Streams& streams, std::size_t frame) = 0;
  virtual void learn(const Streams& streams, std::size_t frame) = 0;
  /// The same as both for each frame in turn.
  virtual void run(const Streams& streams, std::size_t frames) = 0;

  /// The rule must stay the same.
  virtual void tune(const Training& training) = 0;
  virtual void use_threads(std::size_t count, bool insist) = 0;
  virtual void state(Archive& archive) = 0;
  /// Adds the first channel's "weights", and whatever else is worth a look.
  virtual void describe(std::map<std::string, std::vector<double>>& traces) = 0;
};

}  // namespace foreflow::dsp
