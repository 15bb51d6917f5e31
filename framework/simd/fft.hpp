#pragma once

#include <memory>
#include <span>

#include "framework/base/aligned.hpp"

namespace foreflow::dsp {

/// The spectrum of a real signal, in single precision: all real parts, and then all imaginary ones.
/// Each half is padded with zeros to whole SIMD vectors.
struct Bins {
  explicit Bins(std::size_t samples) : values(2 * round_up((samples / 2) + 1, 16)) {}

  [[nodiscard]] std::size_t size() const { return values.size() / 2; }
  [[nodiscard]] float* real() { return values.data(); }
  [[nodiscard]] float* imag() { return values.data() + size(); }
  [[nodiscard]] const float* real() const { return values.data(); }
  [[nodiscard]] const float* imag() const { return values.data() + size(); }

  AlignedVector<float> values;
};

/// Fourier transforms of real signals of one size, a multiple of 8. Up to four take the time of
/// one, so they are asked for together. It does not allocate after it is made.
class Fft {
 public:
  static constexpr std::size_t at_once = 4;

  struct Pair {
    float* samples;
    Bins* bins;
  };

  explicit Fft(std::size_t size);
  Fft(const Fft&) = delete;
  Fft& operator=(const Fft&) = delete;
  ~Fft();

  void forward(std::span<const Pair> pairs);
  /// Undoes `forward`, scale included.
  void inverse(std::span<const Pair> pairs);

 private:
  struct Plan;
  std::unique_ptr<Plan> plan_;
};

}  // namespace foreflow::dsp
