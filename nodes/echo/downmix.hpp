#pragma once

#include <vector>

#include "framework/base/archive.hpp"
#include "framework/node/port.hpp"

namespace foreflow::dsp::echo {

/// Adds the channels of a signal, each with the sign at which it does not cancel those before it.
class Downmix {
 public:
  explicit Downmix(std::size_t width) : others_(width - 1) {}

  [[nodiscard]] std::size_t width() const { return others_.size() + 1; }

  double mix(const double* frame) {
    double sum = *frame;
    for (Channel& channel : others_) {
      const double sample = channel.sign * *++frame;
      // On differences, which an offset or a slow trend does not swamp.
      const double own = sample - std::exchange(channel.last, sample);
      const double rest = sum - std::exchange(channel.last_sum, sum);
      if (!is_missing(own + rest)) {
        channel.together += (own + rest) * (own + rest);
        channel.apart += (own * own) + (rest * rest);
      }
      sum += sample;
    }
    return sum;
  }

  /// Chooses the signs from the frames since the last call.
  void choose_signs() {
    for (Channel& channel : others_)
      channel = {.sign =
                     channel.together < least_kept * channel.apart ? -channel.sign : channel.sign};
  }

  void state(Archive& archive) { archive.parts("", others_); }

 private:
  /// Of the power. Unrelated channels keep about 1, and the third of three phases keeps 0.
  static constexpr double least_kept = 0.5;

  struct Channel {
    void state(Archive& archive) {
      archive("sign", sign);
      archive("last", last);
      archive("last_sum", last_sum);
      archive("together", together);
      archive("apart", apart);
    }

    double sign = 1;
    double last = missing;
    double last_sum = missing;  ///< of the channels before it
    // The energy of its sum with those, and the sum of the two energies.
    double together = 0;
    double apart = 0;
  };

  std::vector<Channel> others_;  ///< all but the first
};

}  // namespace foreflow::dsp::echo
