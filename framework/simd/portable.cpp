#include "framework/simd/portable.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numbers>

namespace foreflow::dsp::portable {
namespace {

constexpr Wide ln2{std::numbers::ln2, 0x1.abc9e3b39803fp-56};

/// The small parts of the exact result are summed with rounding to odd, which cannot mislead the
/// last rounding (Boldo and Melquiond, IEEE Trans. Computers 57(4), 2008). No part may underflow.
inline double fma_in_range(double a, double b, double c) {
  const Wide product = exact_product(a, b);
  const Wide large = exact_sum(c, product.high);
  const Wide small = exact_sum(large.low, product.low);
  const auto bits = std::bit_cast<std::uint64_t>(small.high);
  const std::uint64_t inexact = small.low != 0 ? 1 : 0;
  const std::uint64_t overshot = (bits ^ std::bit_cast<std::uint64_t>(small.low)) >> 63;
  return large.high + std::bit_cast<double>((bits - (overshot & inexact)) | inexact);
}

[[gnu::noinline]] double fma_rescaled(double a, double b, double c) {
  if (!std::isfinite(a) || !std::isfinite(b)) return (a * b) + c;
  if (!std::isfinite(c)) return c;
  if (c == 0) return a * b;
  int a_power = 0;
  int b_power = 0;
  int c_power = 0;
  const double a_digits = std::frexp(a, &a_power);
  const double b_digits = std::frexp(b, &b_power);
  const double c_digits = std::frexp(c, &c_power);
  const int lead = c_power - (a_power + b_power);
  if (lead > 120) return c;
  // Far below the product's 106 bits, only the sign of c matters.
  const double sum = fma_in_range(a_digits, b_digits, std::ldexp(c_digits, std::max(lead, -120)));
  return std::ldexp(sum, a_power + b_power);
}

/// The sum of sign^k x^n / n! for n = first + k * step.
Wide taylor(Wide x, int first, int step, double sign) {
  Wide power{1};
  Wide sum;
  for (int n = 0; std::abs(power.high) > 0x1p-110 * std::abs(sum.high); ++n) {
    if (n % step == first) {
      sum = sum + power;
      power = power * Wide{sign};
    }
    power = power * x / Wide{n + 1.0};
  }
  return sum;
}

/// e^x as a tabulated 2^(k/128) times a polynomial (Tang, ACM TOMS 15(2), 1989). It errs by up to
/// 0.51 of the last place. The coefficients and the order of the operations are chosen to round as
/// glibc 2.36 does with FMA, because stored ADPCM codes depend on constants that came from there.
double exp_of(Wide x) {
  static const std::array<Wide, 128> powers = [] {
    std::array<Wide, 128> table;
    for (std::size_t k = 0; k < table.size(); ++k) {
      table[k] = taylor(ln2 * Wide{static_cast<double>(k) / 128}, 0, 1, 1);
    }
    return table;
  }();
  const double steps = fma(x.high, 128 * std::numbers::log2e, 0x1.8p52) - 0x1.8p52;
  const double r =
      fma(steps, -0x1.cf79abc9e3b39p-47, fma(steps, -0x1.62e42fefap-8, x.high)) + x.low;
  const auto k = static_cast<int>(steps);
  const Wide power = powers[k & 127];
  const double r2 = r * r;
  const double quadratic = fma(r, 0x1.555555555543cp-3, 0x1.ffffffffffdbdp-2);
  const double quartic = fma(r, 0x1.1111167a4d017p-7, 0x1.55555cf172b91p-5);
  const double excess = fma(r2 * r2, quartic, fma(r2, quadratic, (power.low / power.high) + r));
  return std::ldexp(fma(power.high, excess, power.high), k >> 7);
}

/// The cosine (`first` = 0) or the sine (1), from the distance to the nearest multiple of pi.
double wave(double x, int first) {
  constexpr Wide rest_of_pi{0x1.1a62633145c07p-53, -0x1.f1976b7ed8fbcp-109};
  const double k = std::round(x / std::numbers::pi);
  const Wide distance = Wide{x} + exact_product(-k, std::numbers::pi) + (Wide{-k} * rest_of_pi);
  return taylor(distance, first, 2, -1).high * (std::fmod(k, 2) == 0 ? 1 : -1);
}

}  // namespace

double fma(double a, double b, double c) {
  const double least = std::min(std::abs(a), std::abs(b));
  if (least == 0) return (a * b) + c;
  const bool in_range = least > 0x1p-400 && std::abs(a) + std::abs(b) + std::abs(c) < 0x1p400;
  return in_range ? fma_in_range(a, b, c) : fma_rescaled(a, b, c);
}

double exp(double x) {
  return exp_of({x});
}

double pow(double x, double y) {
  if (x == 0) return y == 0 ? 1 : 0;
  const Wide logarithm = log({x});
  const Wide product = exact_product(y, logarithm.high);
  return product.high < -700 ? 0 : exp_of({product.high, fma(y, logarithm.low, product.low)});
}

Wide log(Wide x) {
  // log m = 2 (z + z^3 / 3 + ...) for z = (m - 1) / (m + 1), which is small if m is near 1.
  const int octaves = std::ilogb(x.high * std::numbers::sqrt2);
  const Wide m{std::ldexp(x.high, -octaves), std::ldexp(x.low, -octaves)};
  const Wide z = (m + Wide{-1}) / (m + Wide{1});
  const Wide z2 = z * z;
  Wide sum;
  double n = 0.5;
  Wide power = z;
  for (; std::abs(power.high) > 0x1p-50 * std::abs(z.high); power = power * z2) {
    sum = sum + (power / Wide{n++});
  }
  double tail = 0;  // so small that one double holds enough of it
  for (; std::abs(power.high) > 0x1p-105 * std::abs(z.high); power.high *= z2.high) {
    tail += power.high / n++;
  }
  return sum + Wide{tail} + (ln2 * Wide{static_cast<double>(octaves)});
}

Wide sqrt(Wide x) {
  const Wide root{std::sqrt(x.high)};
  return (root + (x / root)) * Wide{0.5};
}

double sin(double x) {
  return wave(x, 1);
}

double cos(double x) {
  return wave(x, 0);
}

}  // namespace foreflow::dsp::portable
