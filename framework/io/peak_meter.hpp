#pragma once

#include <algorithm>
#include <cmath>
#include <span>

#include "framework/node/report.hpp"

namespace foreflow::io {

/// The level of a live source, for the live views. It falls by 20 dB a second.
class PeakMeter {
 public:
  void add(std::span<const double> samples, double seconds) {
    peak_ *= std::pow(0.1, seconds);
    for (const double sample : samples) peak_ = std::max(peak_, std::abs(sample));
  }

  void report(Report& report) const { report.gauges["level_db"] = 20 * std::log10(peak_); }

 private:
  double peak_ = 0;
};

}  // namespace foreflow::io
