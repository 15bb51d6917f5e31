#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

// What `foreflow train` needs of a node whose weights are trained beforehand.
namespace foreflow {

/// What such a node has seen of a signal. None of it depends on the weights.
struct Lesson {
  /// The node corrects another's prediction, and works in units of that one's recent error.
  struct Target {
    double error;  ///< missing if the signal is
    double unit;
  };

  std::size_t width = 0;
  std::vector<float> features;  ///< `width` for each frame
  std::vector<Target> targets;
};

/// What a network makes of one frame, in the target's unit.
struct Guess {
  float correction;
  float deviation;  ///< of the error that is left
};

/// A matrix among a network's weights, row after row.
struct Block {
  std::size_t offset;
  std::size_t rows;
  std::size_t columns;
};

/// A network that is being trained.
class Student {
 public:
  /// One thread's way through the network, with the weights as they are at each call.
  class Pass {
   public:
    virtual ~Pass() = default;
    /// Takes whole frames, and carries `state` on through them.
    virtual std::span<const Guess> forward(std::span<const float> features,
                                           std::span<float> state) = 0;
    /// Given a loss's derivative by each of those guesses, gives its derivative by each weight.
    virtual void backward(std::span<const Guess> slopes, std::span<float> gradient) = 0;
  };

  virtual ~Student() = default;

  [[nodiscard]] virtual std::span<float> weights() = 0;
  [[nodiscard]] virtual std::vector<Block> blocks() const = 0;
  /// A signal starts from a state of so many zeros.
  [[nodiscard]] virtual std::size_t state_size() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Pass> pass(std::size_t most_frames) const = 0;
  /// The content of a weights file.
  [[nodiscard]] virtual std::string encode() const = 0;
};

class Trainable {
 public:
  virtual ~Trainable() = default;

  [[nodiscard]] virtual std::size_t weight_count() const = 0;
  [[nodiscard]] virtual bool is_trained() const = 0;
  /// It has the node's weights or, if there are none, random ones that correct nothing.
  [[nodiscard]] virtual std::unique_ptr<Student> student(std::uint64_t seed) const = 0;
  /// From now on, the node adds to `lesson` and corrects nothing.
  virtual void record_into(Lesson& lesson) = 0;
};

}  // namespace foreflow
