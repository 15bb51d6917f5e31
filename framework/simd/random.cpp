#include "framework/simd/random.hpp"

#include "framework/simd/portable.hpp"

// The ziggurat method (Marsaglia and Tsang, J. Statistical Software 5(8), 2000). Random bits are
// spent as Boost 1.74 spends them, so that each seed keeps the numbers that it had in 0.1.0.
namespace foreflow::dsp {
namespace {

/// A stack of layers of equal area that covers a falling density. The lowest includes the tail.
struct Ziggurat {
  /// `area` and `height`, that of the lowest layer, are those for which the stack ends at 1.
  /// `inverse` gives the place at which the density has a value.
  Ziggurat(std::size_t layers, Wide area, Wide height, Wide (*inverse)(Wide))
      : widths{(area / height).high}, heights{0} {
    while (widths.size() < layers) {
      const Wide width = inverse(height);
      widths.push_back(width.high);
      heights.push_back(height.high);
      height = height + (area / width);
    }
    widths.push_back(0);
    heights.push_back(1);
  }

  /// A place in the layer, from the upper 56 bits but one.
  [[nodiscard]] double place(std::size_t layer, std::uint64_t bits) const {
    return static_cast<double>((bits >> 8) & ~8ULL) * 0x1p-56 * widths[layer];
  }

  /// Whether a random height in the layer is below the density e^-depth, which is e^-edge_depth at
  /// the layer's edge.
  [[nodiscard]] bool covers(std::size_t layer, std::uint64_t bits, double depth,
                            double edge_depth) const {
    const double bottom = heights[layer];
    const double y = bottom + (static_cast<double>(bits) * 0x1p-64 * (heights[layer + 1] - bottom));
    // 1 + d <= e^d <= 1 / (1 - d) settles nearly every case.
    const double d = edge_depth - depth;
    return y < bottom * (1 + d) || (y * (1 - d) < bottom && y < portable::exp(-depth));
  }

  std::vector<double> widths;
  std::vector<double> heights;
};

double exponential(std::mt19937_64& random) {
  static const Ziggurat stack(256, {0x1.02d84bc4b0285p-8, 0x1.dbb618c08caaap-63},
                              {0x1.dc31c329f0b4bp-12, -0x1.7147ae7a90c76p-67},
                              [](Wide y) { return -portable::log(y); });
  for (double passed = 0;;) {
    const std::uint64_t bits = random();
    const std::size_t layer = bits % 256;
    const double x = stack.place(layer, bits);
    if (x < stack.widths[layer + 1]) return passed + x;
    if (layer == 0) {
      passed += stack.widths[1];  // The tail has the shape of the whole.
    } else if (stack.covers(layer, random(), x, stack.widths[layer])) {
      return passed + x;
    }
  }
}

double gaussian_beyond(double start, std::mt19937_64& random) {
  while (true) {
    const double x = exponential(random) / start;
    if (2 * exponential(random) > x * x) return start + x;
  }
}

}  // namespace

double GaussianNoise::operator()() {
  static const Ziggurat stack(128, {0x1.44d09b07351ebp-7, 0x1.82f1e579f4035p-61},
                              {0x1.5de9e33733182p-9, -0x1.067aa55cbbe30p-63},
                              [](Wide y) { return portable::sqrt(portable::log(y) * Wide{-2}); });
  while (true) {
    const std::uint64_t bits = bits_();
    const double sign = (2 * static_cast<double>(bits % 2)) - 1;
    const std::size_t layer = bits % 256 / 2;
    const double x = stack.place(layer, bits);
    if (x < stack.widths[layer + 1]) return sign * x;
    if (layer == 0) return sign * gaussian_beyond(stack.widths[1], bits_);
    const double edge = stack.widths[layer];
    if (stack.covers(layer, bits_(), x * x / 2, edge * edge / 2)) return sign * x;
  }
}

std::vector<double> normal_numbers(std::size_t count, double deviation, std::uint64_t seed) {
  GaussianNoise noise(seed);
  std::vector<double> numbers(count);
  for (double& number : numbers) number = noise() * deviation;
  return numbers;
}

}  // namespace foreflow::dsp
