#pragma once

#include <algorithm>
#include <bit>
#include <cmath>

#include "framework/base/aligned.hpp"
#include "framework/learn/scaling.hpp"

namespace foreflow::dsp::echo {

/// Times in this family are meant for sound. Any slower signal is treated as if it had the lowest
/// audio rate, and the sizes stop growing at the highest.
inline double working_rate(double rate) {
  return std::clamp(rate, 4000.0, 384000.0);
}

/// The sizes of a partitioned filter, in frames, and all else that follows from its rate and order.
struct Geometry {
  static constexpr std::size_t short_taps = 256;

  /// The taps are `order` rounded up to whole blocks. An `order` of 0 asks for the usual length:
  /// that of a room's echo, or else `short_taps`.
  Geometry(double rate, std::size_t order) : is_sound(is_audio(rate)) {
    const std::size_t usual = is_sound ? usual_block(rate) : least_block;
    if (order == 0) order = is_sound ? room_blocks * usual : short_taps;
    block = std::clamp(std::bit_ceil(order), least_block, usual);
    taps = round_up(order, block);
    partitions = taps / block;
    pace = static_cast<double>(block) / static_cast<double>(usual);
    emphasis = static_cast<float>(is_sound ? 1 - (corner / working_rate(rate)) : 0.9);
  }

  /// For `FullScale`. Sound has no mean of its own, but a slow series seems to have one.
  [[nodiscard]] double offset_tolerance() const { return is_sound ? 0.01 : 1; }
  /// More than 1 saves time, and costs half a decibel in a room.
  [[nodiscard]] std::size_t blocks_per_constraint() const {
    return is_sound && partitions > 4 ? 4 : 1;
  }

  bool is_sound;
  std::size_t block;
  std::size_t taps;
  std::size_t partitions;
  double pace;     ///< a block's length, as a part of the usual one
  float emphasis;  ///< the filter learns on x(n) - emphasis x(n - 1), whose bins leak less

 private:
  /// With fewer bins, a hum could not be told from its neighbours.
  static constexpr std::size_t least_block = 32;
  /// In 256 ms a living room's echo dies away by 40 dB.
  static constexpr std::size_t room_blocks = 16;
  /// In radians a second; searched.
  static constexpr double corner = 3200;

  /// At least 16 ms, and a size that the FFT likes.
  static std::size_t usual_block(double rate) {
    const auto least = static_cast<std::size_t>(std::ceil(working_rate(rate) * 16 / 1000));
    const std::size_t power = std::bit_ceil(least);
    return power / 4 * 3 >= least ? power / 4 * 3 : power;
  }
};

}  // namespace foreflow::dsp::echo
