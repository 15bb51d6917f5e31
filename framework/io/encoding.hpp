#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "framework/base/error.hpp"

namespace foreflow::io {

/// Little-endian samples. Integers stand for the range from -1 to 1.
enum class Encoding : std::uint8_t { f64, f32, s16, s24, s32, u8 };

/// From its name, such as "s16".
Encoding encoding_named(std::string_view name);
std::size_t bytes_per_sample(Encoding encoding);
inline bool is_floating(Encoding encoding) {
  return encoding <= Encoding::f32;
}

/// How finely samples are stored.
struct Precision {
  int bits = 0;  ///< significant bits; 0 where there is no such number, as in MP3
  bool floating = false;

  static Precision of(Encoding encoding);
  /// Becomes fine enough for `other` too.
  void include(Precision other);
  /// The smallest encoding that holds such samples, from `s16` up.
  [[nodiscard]] Encoding encoding() const;
};

/// Turns little-endian samples into big-endian ones, or back.
void swap_bytes(Encoding encoding, std::span<char> bytes);

/// `bytes` must hold as many samples as `samples` has room for.
void decode(Encoding encoding, std::string_view bytes, std::span<double> samples);

/// How many frames come before the first that holds an infinity.
std::size_t finite_frames(std::span<const double> samples, std::size_t width);

/// Hands those to `write`, and fails the run if there are more.
template <class Write>
void write_finite(std::span<const double> samples, std::size_t width, Write write) {
  const std::size_t frames = finite_frames(samples, width);
  if (frames > 0) write(samples.first(frames * width));
  if (frames * width == samples.size()) return;
  throw FrameFault(frames, "its input has grown infinite; look for a loop with a gain above 1");
}

/// Keeps samples within full scale, makes missing ones silent, and counts what it had to clip.
class Clipper {
 public:
  double operator()(double sample);
  /// The nearest integer of `bits` bits.
  std::int32_t quantise(double sample, int bits);
  void add_warning(std::vector<std::string>& warnings) const;

 private:
  std::size_t clipped_ = 0;
};

/// Turns samples into bytes. Missing ones become silence.
class Encoder {
 public:
  Encoder(Encoding encoding, std::size_t most_samples);
  /// Valid until the next call.
  std::string_view operator()(std::span<const double> samples);

  Clipper clipper;

 private:
  Encoding encoding_;
  std::string bytes_;
};

}  // namespace foreflow::io
