#pragma once

namespace foreflow::dsp {

/// A number of about 106 bits, as the sum of a double and what rounding to it lost. It needs
/// nothing of the processor but correctly rounded sums and products.
struct Wide {
  double high = 0;
  double low = 0;
};

inline Wide exact_sum(double a, double b) {
  const double sum = a + b;
  const double from_b = sum - a;
  return {sum, (a - (sum - from_b)) + (b - from_b)};
}

/// Halves of 26 bits multiply without rounding.
inline Wide exact_product(double a, double b) {
  const auto halves = [](double x) {
    const double shifted = x * (0x1p27 + 1);
    const double high = shifted - (shifted - x);
    return Wide{high, x - high};
  };
  const auto [a1, a0] = halves(a);
  const auto [b1, b0] = halves(b);
  const double product = a * b;
  return {product, ((a1 * b1) - product) + (a1 * b0) + (a0 * b1) + (a0 * b0)};
}

inline Wide operator+(Wide a, Wide b) {
  const Wide sum = exact_sum(a.high, b.high);
  return exact_sum(sum.high, sum.low + (a.low + b.low));
}

inline Wide operator-(Wide a) {
  return {-a.high, -a.low};
}

inline Wide operator*(Wide a, Wide b) {
  const Wide product = exact_product(a.high, b.high);
  return exact_sum(product.high, product.low + ((a.high * b.low) + (a.low * b.high)));
}

inline Wide operator/(Wide a, Wide b) {
  const double quotient = a.high / b.high;
  return exact_sum(quotient, (a + -(b * Wide{quotient})).high / b.high);
}

}  // namespace foreflow::dsp
