#include "framework/simd/fft.hpp"

#include <array>
#include <unsupported/Eigen/FFT>

#include "framework/simd/portable.hpp"

namespace foreflow::dsp {
namespace {

constexpr std::size_t lanes = Fft::at_once;

/// A number from each of four signals. Eigen's FFT takes it for a scalar, and so does four at once.
struct Quad {
  using Vector = float __attribute__((vector_size(lanes * sizeof(float))));

  Quad() = default;
  // NOLINTBEGIN(google-explicit-constructor)
  Quad(Vector vector) : raw(vector) {}
  Quad(double number) : raw(Vector{} + static_cast<float>(number)) {}
  // NOLINTEND(google-explicit-constructor)

  friend Quad operator+(Quad a, Quad b) { return a.raw + b.raw; }
  friend Quad operator-(Quad a, Quad b) { return a.raw - b.raw; }
  friend Quad operator*(Quad a, Quad b) { return a.raw * b.raw; }
  friend Quad operator/(Quad a, Quad b) { return a.raw / b.raw; }
  Quad operator-() const { return -raw; }
  Quad& operator+=(Quad other) { return *this = *this + other; }
  Quad& operator-=(Quad other) { return *this = *this - other; }
  Quad& operator*=(Quad other) { return *this = *this * other; }

  // For the twiddle factors, which are the same in each lane and lie on the unit circle. Which of
  // these are needed depends on Eigen's version.
  [[maybe_unused]] friend Quad atan(Quad a) { return std::atan(static_cast<double>(a.raw[0])); }
  friend Quad acos(Quad a) { return std::acos(static_cast<double>(a.raw[0])); }
  friend Quad cos(Quad a) { return portable::cos(a.raw[0]); }
  friend Quad sin(Quad a) { return portable::sin(a.raw[0]); }
  friend std::complex<Quad> exp(std::complex<Quad> z) { return {cos(z.imag()), sin(z.imag())}; }

  Vector raw;
};

using Tile = std::array<Quad, lanes>;

Tile transposed(const Tile& tile) {
  Tile result;
  Eigen::Map<Eigen::Matrix4f> matrix(reinterpret_cast<float*>(result.data()));
  result = tile;
  matrix.transposeInPlace();
  return result;
}

/// Where each lane's numbers are. A lane that is not needed repeats the last signal.
template <class Place>
std::array<float*, lanes> rows_of(std::span<const Fft::Pair> pairs, Place place) {
  std::array<float*, lanes> rows{};
  for (std::size_t i = 0; i < lanes; ++i) rows[i] = place(pairs[std::min(i, pairs.size() - 1)]);
  return rows;
}

float* samples_of(const Fft::Pair& pair) {
  return pair.samples;
}

float* bins_of(const Fft::Pair& pair) {
  return pair.bins->real();
}

Tile gather(const std::array<float*, lanes>& rows, std::size_t at) {
  Tile tile;
  for (std::size_t i = 0; i < lanes; ++i) std::memcpy(&tile[i].raw, rows[i] + at, sizeof(Quad));
  return transposed(tile);
}

void scatter(const Tile& columns, const std::array<float*, lanes>& rows, std::size_t at) {
  const Tile tile = transposed(columns);
  for (std::size_t i = 0; i < lanes; ++i) std::memcpy(rows[i] + at, &tile[i].raw, sizeof(Quad));
}

}  // namespace

struct Fft::Plan {
  explicit Plan(std::size_t size)
      : samples(size),
        bins((size / 2) + lanes),
        half(Bins(size).size()),
        scale(1.0 / static_cast<double>(size)) {
    fft.SetFlag(Eigen::FFT<Quad>::HalfSpectrum);
    fft.SetFlag(Eigen::FFT<Quad>::Unscaled);
    // Eigen allocates on first use.
    fft.fwd(bins.data(), samples.data(), std::ssize(samples));
    fft.inv(samples.data(), bins.data(), std::ssize(samples));
  }

  Eigen::FFT<Quad> fft;
  std::vector<Quad> samples;
  std::vector<std::complex<Quad>> bins;
  std::size_t half;
  Quad scale;
};

Fft::Fft(std::size_t size) : plan_(std::make_unique<Plan>(size)) {}

Fft::~Fft() = default;

void Fft::forward(std::span<const Pair> pairs) {
  const std::span samples(plan_->samples);
  const std::span bins(plan_->bins);
  const std::size_t half = plan_->half;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const auto from = rows_of(pairs.subspan(first), samples_of);
    const auto to = rows_of(pairs.subspan(first), bins_of);
    for (std::size_t n = 0; n < samples.size(); n += lanes) {
      const Tile tile = gather(from, n);
      for (std::size_t i = 0; i < lanes; ++i) samples[n + i] = tile[i];
    }
    plan_->fft.fwd(bins.data(), samples.data(), std::ssize(samples));
    for (std::size_t k = 0; k < bins.size(); k += lanes) {
      const std::complex<Quad>* z = &bins[k];
      scatter({z[0].real(), z[1].real(), z[2].real(), z[3].real()}, to, k);
      scatter({z[0].imag(), z[1].imag(), z[2].imag(), z[3].imag()}, to, half + k);
    }
  }
}

void Fft::inverse(std::span<const Pair> pairs) {
  const std::span samples(plan_->samples);
  const std::span bins(plan_->bins);
  const std::size_t half = plan_->half;
  const Quad scale = plan_->scale;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const auto from = rows_of(pairs.subspan(first), bins_of);
    const auto to = rows_of(pairs.subspan(first), samples_of);
    for (std::size_t k = 0; k < bins.size(); k += lanes) {
      const Tile real = gather(from, k);
      const Tile imag = gather(from, half + k);
      for (std::size_t i = 0; i < lanes; ++i) bins[k + i] = {real[i], imag[i]};
    }
    plan_->fft.inv(samples.data(), bins.data(), std::ssize(samples));
    for (std::size_t n = 0; n < samples.size(); n += lanes) {
      const Quad* x = &samples[n];
      scatter({scale * x[0], scale * x[1], scale * x[2], scale * x[3]}, to, n);
    }
  }
}

}  // namespace foreflow::dsp
