// Our own elementary functions, against those of the C library.

#include <bit>
#include <random>

#include "framework/base/flush_to_zero.hpp"
#include "framework/simd/elementary.hpp"
#include "framework/simd/portable.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;
namespace portable = dsp::portable;

TEST_CASE("The emulated fused multiply-add rounds once") {
  std::mt19937_64 random(1);
  // Few digits make ties, which are where rounding twice goes wrong.
  const auto number = [&](int power) {
    const std::uint64_t digits = (random() >> (11 + (random() % 53))) | 1;
    const double magnitude = std::ldexp(digits, power - std::bit_width(digits));
    return random() % 2 == 0 ? magnitude : -magnitude;
  };
  const auto between = [&](int low, int high) {
    return std::uniform_int_distribution(low, high)(random);
  };
  Signal found;
  Signal expected;
  for (int trial = 0; trial < 200'000; ++trial) {
    const int power = between(-700, 700);
    const int a_power = between(-300, 300);
    const double a = number(a_power);
    const double b = number(power - a_power);
    const double c = trial % 4 == 0 ? -a * b : number(power + between(-160, 160));
    expected.push_back(std::fma(a, b, c));
    const FlushToZero as_while_frames_flow;
    found.push_back(portable::fma(a, b, c));
  }
  CHECK(identical(found, expected));
  CHECK(std::signbit(portable::fma(-0.0, 1, -0.0)));
  CHECK(portable::fma(0x1p1000, 0x1p24, -0x1p1023) == 0x1p1023);
  CHECK(portable::fma(1e200, 1e200, -HUGE_VAL) == -HUGE_VAL);
  CHECK(is_missing(portable::fma(2, missing, 1)));
}

TEST_CASE("The functions for constants are within a unit in the last place") {
  for (const double x : noise(2000)) {
    const auto near = [](double found, double expected) {
      return found == std::nextafter(expected, found);
    };
    CAPTURE(x);
    CHECK((near(portable::exp(100 * x), std::exp(100 * x)) &&
           near(portable::pow(x * x, 10 * x), std::pow(x * x, 10 * x)) &&
           near(portable::log({x * x}).high, std::log(x * x)) &&
           near(portable::sin(10 * x), std::sin(10 * x)) &&
           near(portable::cos(10 * x), std::cos(10 * x))));
  }
  CHECK(portable::pow(0, 0) == 1);
  CHECK(portable::pow(0, 3) == 0);
  CHECK(portable::pow(0.001, 255) == 0);
}

TEST_CASE("The functions for streams are right to rounding on every instruction set") {
  Signal angles = noise(999);
  for (std::size_t i = 0; i < angles.size(); ++i) angles[i] *= std::pow(10, i % 10);
  const Signal points = noise(500);
  for_each_instruction_set([&] {
    Signal sines(angles.size());
    Signal cosines(angles.size());
    dsp::sines_and_cosines(angles, sines.data(), cosines.data());
    Processor rbf = processor("type: rbf, centres: [0], width: 0.2, scaling: none");
    const Signal gaussians = channel_of(run(rbf, points), 1, 2);
    double worst = 0;
    for (std::size_t i = 0; i < angles.size(); ++i) {
      worst = std::max({worst, std::abs(sines[i] - std::sin(angles[i])),
                        std::abs(cosines[i] - std::cos(angles[i]))});
    }
    for (std::size_t i = 0; i < points.size(); ++i) {
      const double expected = std::exp(points[i] * points[i] * -(1 / (2 * 0.2 * 0.2)));
      worst = std::max(worst, std::abs((gaussians[i] / expected) - 1));
    }
    CHECK(worst < 5e-16);
  });
}
