#pragma once

#include <algorithm>

#include "framework/learn/model.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

inline bool is_audio(double rate) {
  return rate >= 4000;
}

/// The parameters of a node that follows its signal's mean and level.
class Scaling {
 public:
  /// A nonlinear model of a series needs a scale that stays put; speech changes level by the
  /// syllable.
  enum class Model : std::uint8_t { linear, nonlinear };

  static constexpr double series_memory = 4096;

  Scaling(Node* owner, Model model)
      : owner_(owner),
        model_(model),
        mode_(owner, "scaling",
              "`auto` follows the signal's mean and level; `none` gives the textbook equations.",
              {"auto", "none"}),
        memory_(owner, "level_memory",
                model == Model::linear ? "Over how long the level is measured. By default 4 ms, "
                                         "and at least 64 frames and the order."
                                       : "Over how long the level is measured. By default 4 ms for "
                                         "audio, else 4096 frames.",
                {.min = 4, .max = 1e12}) {}

  [[nodiscard]] bool is_on() const { return mode_.as<std::size_t>() == 0; }

  /// In frames; 0 if scaling is off. `span` is how far back the model looks.
  [[nodiscard]] double memory(std::size_t span = 0) const {
    const double rate = owner_->context.rate;
    if (!is_on()) return 0;
    if (memory_.given()) return static_cast<double>(*memory_);
    const double audio_memory = std::min(0.004 * rate, series_memory);
    if (model_ == Model::nonlinear) return is_audio(rate) ? audio_memory : series_memory;
    return std::max({dsp::usual_level_memory, audio_memory, static_cast<double>(span)});
  }

 private:
  const Node* owner_;
  Model model_;
  Choice mode_;
  Length memory_;
};

}  // namespace foreflow
