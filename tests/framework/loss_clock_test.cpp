#include "framework/io/device/loss_clock.hpp"

#include <cmath>

#include "tests/support/catch.hpp"

using foreflow::io::LossClock;

TEST_CASE("a stall is measured whenever the driver reports it") {
  constexpr double period = 0.016;
  const int reported_at = GENERATE(0, 1, 3);
  LossClock clock;
  double lost = 0;
  for (int call = 0; call < 100; ++call) {
    lost += clock.lost(call == 0 ? 0.8 : period, period, call == reported_at);
  }
  CHECK(std::abs(lost - (0.8 - period)) < 0.01);
}

TEST_CASE("a stall that no driver reports counts once it outlasts the device's buffer") {
  LossClock clock(0.1);
  CHECK(clock.lost(0.09, 0.016, false) == 0);
  for (int call = 0; call < 5; ++call) CHECK(clock.lost(0, 0.016, false) == 0);
  CHECK(std::abs(clock.lost(0.8, 0.016, false) - 0.784) < 0.01);
  CHECK(clock.lost(0.016, 0.016, true) == 0);
}

TEST_CASE("callbacks that come in bursts from a slow clock lose nothing") {
  LossClock clock(0.1);
  double lost = 0;
  for (int call = 0; call < 100000; ++call) {
    lost += clock.lost(call % 4 == 0 ? 4 * 0.016 * 1.02 : 0, 0.016, false);
  }
  CHECK(lost == 0);
}
