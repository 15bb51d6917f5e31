#include "nodes/echo/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/echo/kernels_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/simd/floats-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

struct Complex {
  Floats real;
  Floats imag;
};

/// The values of a `Bins`, with their place held in registers.
template <class Float>
struct View {
  template <class Owner>
  HWY_INLINE explicit View(Owner& bins) : real(bins.real()), imag(bins.imag()) {}
  HWY_INLINE Complex operator[](std::size_t k) const { return {load(real + k), load(imag + k)}; }
  HWY_INLINE void set(std::size_t k, Complex z) const {
    store(real + k, z.real);
    store(imag + k, z.imag);
  }

  Float* real;
  Float* imag;
};

HWY_INLINE Complex operator*(Floats a, Complex z) {
  return {a * z.real, a * z.imag};
}

HWY_INLINE Complex conj(Complex z) {
  return {z.real, Floats() - z.imag};
}

HWY_INLINE Floats norm(Complex z) {
  return mul_add(z.real, z.real, z.imag * z.imag);
}

HWY_INLINE Complex mul_add(Complex a, Complex b, Complex c) {
  return {mul_add(a.real, b.real, c.real) - (a.imag * b.imag),
          mul_add(a.real, b.imag, mul_add(a.imag, b.real, c.imag))};
}

/// Each output is summed in the order of the taps, so it does not depend on `begin` and `end`.
template <std::size_t Vectors>
HWY_INLINE void filter_tile(const float* samples, std::array<const float*, 2> taps,
                            std::array<float*, 2> out, std::size_t first, std::size_t end) {
  std::array<std::array<Floats, 2>, Vectors> sums;
  const std::size_t count = std::min(end - first, Vectors * Floats::lanes);
  for (std::size_t k = 0; k < first + count; ++k) {
    FOREFLOW_UNROLL for (std::size_t v = 0; v < Vectors; ++v) {
      // Without the sum, GCC repeats this unaligned load for each filter, which doubles the time.
      const Floats x = load(samples + first + (v * Floats::lanes) - k) + Floats();
      sums[v] = {mul_add(taps[0][k], x, sums[v][0]), mul_add(taps[1][k], x, sums[v][1])};
    }
  }
  for (std::size_t f = 0; f < 2; ++f) {
    std::array<float, Vectors * Floats::lanes> tile;  // NOLINT(*-member-init)
    FOREFLOW_UNROLL for (std::size_t v = 0; v < Vectors; ++v)
        store(&tile[v * Floats::lanes], sums[v][f]);
    for (std::size_t n = 0; n < count; ++n) out[f][first + n] += tile[n];
  }
}

void echo_filter(const float* samples, std::array<const float*, 2> taps, std::array<float*, 2> out,
                 std::size_t begin, std::size_t end) {
  constexpr std::size_t vectors = 4;
  static_assert(vectors * Floats::lanes <= echo::filter_margin);
  for (; begin + Floats::lanes < end; begin += vectors * Floats::lanes) {
    filter_tile<vectors>(samples, taps, out, begin, end);
  }
  if (begin < end) filter_tile<1>(samples, taps, out, begin, end);
}

float echo_dot(const float* a, const float* b, std::size_t size) {
  return dot(a, b, size);
}

void echo_weigh(const Bins& bins, const echo::Reals& weights, Bins& out) {
  const View<const float> x(bins);
  const View<float> y(out);
  const float* w = weights.data();
  for (std::size_t k = 0, size = out.size(); k < size; k += Floats::lanes) {
    y.set(k, load(w + k) * x[k]);
  }
}

void echo_multiply(const Bins& a, const Bins& b, Bins& out) {
  const View<const float> u(a);
  const View<const float> v(b);
  const View<float> y(out);
  for (std::size_t k = 0, size = out.size(); k < size; k += Floats::lanes) {
    y.set(k, mul_add(u[k], v[k], {}));
  }
}

void echo_add_product(Bins& sum, const Bins& a, const Bins& b) {
  const View<float> y(sum);
  const View<const float> w(a);
  const View<const float> x(b);
  for (std::size_t k = 0, size = sum.size(); k < size; k += Floats::lanes) {
    y.set(k, mul_add(w[k], x[k], y[k]));
  }
}

void echo_add_phases(Bins& sum, float kept, const Bins& a, const Bins& b) {
  const View<float> y(sum);
  const View<const float> u(a);
  const View<const float> v(b);
  for (std::size_t k = 0, size = sum.size(); k < size; k += Floats::lanes) {
    const Complex z = mul_add(u[k], conj(v[k]), {});
    const Floats gain = Floats(1) / hn::Sqrt((norm(z) + Floats(1e-30F)).raw);
    y.set(k, {mul_add(gain, z.real, kept * y[k].real), mul_add(gain, z.imag, kept * y[k].imag)});
  }
}

void echo_add_estimate(const echo::Partition& partition, const Bins& input, Bins& mean,
                       float* variance) {
  const View<float> y(mean);
  const View<const float> w(partition.weights);
  const View<const float> x(input);
  const float* p = partition.variances.data();
  for (std::size_t k = 0, size = mean.size(); k < size; k += Floats::lanes) {
    store(variance + k, mul_add(load(p + k), norm(x[k]), load(variance + k)));
    y.set(k, mul_add(w[k], x[k], y[k]));
  }
}

void echo_correct(echo::Partition& partition, const Bins& input, const echo::Correction& correction,
                  float least_wander) {
  const View<float> w(partition.weights);
  const View<const float> x(input);
  const View<const float> error(correction.error);
  float* variances = partition.variances.data();
  const float* precision = correction.precision.data();
  const Floats stride = correction.stride;
  const Floats certainty = correction.certainty;
  const Floats volume = correction.volume;
  const Floats wander = correction.wander;
  for (std::size_t k = 0, size = input.size(); k < size; k += Floats::lanes) {
    const Complex in = x[k];
    const Floats variance = load(variances + k);
    const Floats step = variance * load(precision + k);
    const Complex gain = stride * step * conj(in);
    const Complex weight = mul_add(gain, error[k], volume * w[k]);
    const Floats kept = Floats(1) - (certainty * step * norm(in));
    w.set(k, weight);
    store(variances + k, mul_add(kept, variance, mul_add(wander, norm(weight), least_wander)));
  }
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

void echo::filter(const float* samples, std::array<const float*, 2> taps, std::array<float*, 2> out,
                  std::size_t begin, std::size_t end) {
  FOREFLOW_DISPATCH(echo_filter)(samples, taps, out, begin, end);
}

float echo::dot(const float* a, const float* b, std::size_t size) {
  return FOREFLOW_DISPATCH(echo_dot)(a, b, size);
}

void echo::weigh(const Bins& bins, const Reals& weights, Bins& out) {
  FOREFLOW_DISPATCH(echo_weigh)(bins, weights, out);
}

void echo::multiply(const Bins& a, const Bins& b, Bins& out) {
  FOREFLOW_DISPATCH(echo_multiply)(a, b, out);
}

void echo::add_product(Bins& sum, const Bins& a, const Bins& b) {
  FOREFLOW_DISPATCH(echo_add_product)(sum, a, b);
}

void echo::add_phases(Bins& sum, float kept, const Bins& a, const Bins& b) {
  FOREFLOW_DISPATCH(echo_add_phases)(sum, kept, a, b);
}

void echo::add_estimate(const Partition& partition, const Bins& input, Bins& mean,
                        float* variance) {
  FOREFLOW_DISPATCH(echo_add_estimate)(partition, input, mean, variance);
}

void echo::correct(Partition& partition, const Bins& input, const Correction& correction,
                   float least_wander) {
  FOREFLOW_DISPATCH(echo_correct)(partition, input, correction, least_wander);
}

void echo::transfer(Archive& archive, std::string_view name, std::span<float> numbers) {
  std::vector<double> wide(numbers.begin(), numbers.end());
  archive(name, wide);
  std::ranges::transform(wide, numbers.begin(), [](double x) { return static_cast<float>(x); });
}

}  // namespace foreflow::dsp
#endif
