#pragma once

#include <complex>
#include <memory>
#include <span>
#include <vector>

namespace foreflow::dsp {

/// Fourier transforms of one size. It does not allocate after it is made.
class Spectrum {
 public:
  explicit Spectrum(std::size_t size);
  Spectrum(const Spectrum&) = delete;
  Spectrum& operator=(const Spectrum&) = delete;
  ~Spectrum();

  /// size / 2 + 1 bins of up to `size` samples, less their mean and under a Hann window. Missing
  /// samples count as the mean. Valid until the next call.
  std::span<const std::complex<double>> of(std::span<const double> samples);
  void add_power(std::span<const double> samples, std::span<double> power);

 private:
  struct Transform;
  std::unique_ptr<Transform> transform_;
  std::vector<double> window_;
  std::vector<double> samples_;
  std::vector<std::complex<double>> bins_;
};

}  // namespace foreflow::dsp
