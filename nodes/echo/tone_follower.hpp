#pragma once

#include "nodes/echo/geometry.hpp"
#include "nodes/echo/kernels.hpp"

namespace foreflow::dsp::echo {

/// Predicts what a long filter leaves of a tone that moves. Such a tone meets a new part of the
/// room's response within a block, before the long filter can learn it. A short NLMS filter that
/// learns in every frame keeps up, since a tone needs only a gain and a phase.
///
/// With a fixed step it would be a wide notch, and take a talker out too. So the step goes with the
/// power of what it predicts over that of what it leaves, which a talker makes small.
class ToneFollower {
 public:
  ToneFollower(const Geometry& geometry, std::size_t inputs);

  /// Unless it is, there is no need to call `take`, `output` or `learn`.
  [[nodiscard]] bool is_active() const { return strength_ > 0; }
  /// Takes one input's frames from `begin` up to `end` of a block.
  void take(std::size_t input, const float* block, std::size_t begin, std::size_t end);
  /// For frame `n` of this block.
  [[nodiscard]] float output(std::size_t n) const;
  /// `error` is what the long filter and `output` leave of `target`.
  void learn(std::size_t n, float target, float output, float error);
  /// `strength` scales the step, from 0 to 1. With 0, all is forgotten.
  void begin_block(float strength);
  void clear();
  void state(Archive& archive);

 private:
  struct Input {
    Reals samples;  ///< as many frames as there are taps, and then this block
    Reals weights;  ///< that of the oldest frame first
  };

  /// Running means.
  struct Powers {
    float window = 0;  ///< of the frames under the taps, summed
    float target = 0;
    float output = 0;
    float error = 0;
  };

  std::size_t block_;
  float tick_;  ///< a frame, in blocks of the usual length
  std::size_t taps_;
  std::vector<Input> inputs_;
  Powers powers_;
  float strength_ = 0;
};

}  // namespace foreflow::dsp::echo
