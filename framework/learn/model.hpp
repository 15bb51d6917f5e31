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
  double max_variance = 0;
  double leakage = 0;
  double drift = 0;
  /// If not 0, the weights after this many have `lesser_variance` as their cap.
  std::size_t free_weights = 0;
  double lesser_variance = 0;
};

/// Those of a model's output. Each has a kernel, or a lane of one, to itself.
struct Channels {
  std::size_t count = 1;
  bool suit_lanes = false;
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
  std::size_t input_width;
  std::size_t output_width;
  std::size_t weights_width;
  bool frozen;  ///< the weights are to stay as they are
};

/// Channels that one kernel computes, compiled for this processor. kernel-inl.h makes them.
class Group {
 public:
  Group(const Group&) = delete;
  Group& operator=(const Group&) = delete;
  virtual ~Group() = default;

  /// Predicts, learns or does both for each frame from `begin` up to `end`. Returns `end`, or else
  /// the frame at which a channel diverged. A `crew` may help with a whole block.
  virtual std::size_t run(const Streams& streams, std::size_t begin, std::size_t end,
                          bool predicting, bool learning, Crew* crew) = 0;
  /// The rule must stay the same.
  virtual void tune(const Training& training) = 0;
  /// Of the lane that the archive names.
  virtual void state(Archive& archive) = 0;
  /// Of each channel.
  virtual std::size_t weight_count() = 0;
  virtual void write_weights(std::size_t channels, double* to) = 0;
  /// Adds whatever is worth a look in the first channel, besides its weights.
  virtual void describe(std::map<std::string, std::vector<double>>& traces) = 0;

  std::size_t lanes;
  std::size_t first = 0;          ///< of its channels
  std::size_t count = 0;          ///< of its channels, which may leave lanes to spare
  std::size_t first_weight = 0;   ///< its place in a frame of `Streams::weights`
  std::size_t diverged_lane = 0;  ///< the first, if `run` ended early

 protected:
  explicit Group(std::size_t lanes) : lanes(lanes) {}
};

using Model = std::vector<std::unique_ptr<Group>>;

/// Tells each group which of the channels are its own.
void deal_channels(const Model& model, std::size_t channels);

/// Between two groups that run the same algorithm, in lanes or not.
void copy_state(Group& from, std::size_t from_lane, Group& to, std::size_t to_lane);

/// Spare lanes repeat the first channel's signal, so they need its state too.
void fill_spare_lanes(Group& group);

}  // namespace foreflow::dsp
