#pragma once

#include "framework/node/node.hpp"

namespace foreflow {

/// The levels of a backward-adaptive quantiser, after Jayant, "Adaptive Quantization with a
/// One-Word Memory", 1973. They depend on earlier codes alone, so an encoder and a decoder that
/// each have one of these stay in step. Its constants are empirical, and part of the format of
/// stored codes.
class AdaptiveSteps {
 public:
  explicit AdaptiveSteps(Node* owner)
      : bits_(owner, "bits", "In each code.", {.preset = "4", .min = 2, .max = 12}),
        attack_(owner, "attack", "How fast the steps follow the last code.",
                {.preset = "0.35", .max = 1, .positive = true}),
        steadiness_(owner, "steadiness", "The share of the step size that follows only slowly.",
                    {.preset = "0.3", .min = 0, .max = 1}),
        loading_(owner, "loading", "Scales the steps; larger ones overload less often.",
                 {.preset = "1.4", .min = 0.5, .max = 4}) {}

  void prepare(std::size_t channels);
  /// The code of the nearest level; missing for a missing sample.
  [[nodiscard]] double encode(std::size_t channel, double sample) const;
  /// The level of `code`, to which the steps then adapt.
  double decode(std::size_t channel, double code);
  [[nodiscard]] bool is_code(double code) const;
  void state(Archive& archive) { archive.parts("channel", channels_); }

 private:
  struct Channel {
    double fast = 1e-4;  ///< two estimates of the mean magnitude
    double slow = 1e-4;
    void state(Archive& archive) {
      archive("fast", fast);
      archive("slow", slow);
    }
  };

  [[nodiscard]] double scale(const Channel& channel) const;

  Count bits_;
  Number attack_;
  Number steadiness_;
  Number loading_;
  std::vector<double> levels_;  ///< rising, for a mean magnitude of 1
  std::vector<double> borders_;
  std::vector<Channel> channels_;
};

}  // namespace foreflow
