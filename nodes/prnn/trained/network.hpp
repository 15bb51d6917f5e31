#pragma once

#include <string>

#include "framework/base/error.hpp"
#include "nodes/prnn/trained/features.hpp"

namespace foreflow::dsp {

/// The weights of a chain of gated recurrent modules. Module 0 reads the features, each later one
/// the state of the one before, and the readout the states of all.
struct TrainedNetwork {
  struct Shape {
    std::size_t predictions;
    std::size_t modules;
    std::size_t units;  ///< of each module; a multiple of 16

    [[nodiscard]] std::size_t state_size() const { return modules * units; }
    /// A gain for each term, the deviation, and padding.
    [[nodiscard]] std::size_t outputs() const {
      return round_up(Features::terms(predictions) + 1, 16);
    }

    /// The last row of these two is a bias. The columns are those of the gates and then the
    /// candidates.
    [[nodiscard]] Block input(std::size_t module) const;
    [[nodiscard]] Block readout() const;
    [[nodiscard]] Block recurrent(std::size_t module) const;
    [[nodiscard]] std::size_t size() const {
      return readout().offset + (readout().rows * outputs());
    }
  };

  /// With a readout of zeros, it corrects nothing.
  static TrainedNetwork random(Shape shape, std::uint64_t seed);
  /// Refuses bytes that are damaged or no weights file. docs/training.md has the format.
  static TrainedNetwork decode(std::string_view bytes, const std::string& name,
                               const Location& where);
  [[nodiscard]] std::string encode() const;

  Shape shape;
  AlignedVector<float> weights;
};

inline constexpr std::size_t most_predictions = 256;
inline constexpr std::size_t most_modules = 16;
inline constexpr std::size_t most_units = 256;

}  // namespace foreflow::dsp
