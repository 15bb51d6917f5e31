#pragma once

#include <array>
#include <cmath>

#include "framework/learn/score.hpp"
#include "framework/node/report.hpp"
#include "framework/simd/spectrum.hpp"

namespace foreflow {

/// Keeps, in constant memory, what it takes to plot a target and its estimate.
class Recording {
 public:
  /// The two are as for `Score`, so that the learning curve ends at its figure.
  Recording(dsp::Score::Power signal, dsp::Score::Power error);
  void add(double target, double estimate);
  void report(Report& report);

 private:
  static constexpr std::size_t window = 512;
  static constexpr std::size_t most_buckets = 512;

  struct Trace {
    std::vector<double> recent = std::vector<double>(window);  ///< a ring
    std::vector<double> total_power = std::vector<double>((window / 2) + 1);
  };
  struct Extent {
    double low = HUGE_VAL;
    double high = -HUGE_VAL;
    double sum = 0;
    double squares = 0;
    void merge(const Extent& other);
  };
  /// A stretch of the run. Stretches double in length whenever there would be too many.
  struct Bucket {
    std::array<Extent, 2> extents;
    double count = 0;
  };

  /// The ring in order of time, until the next call.
  std::span<const double> unrolled(const Trace& trace);
  void report_recent(Report& report);
  void report_whole(Report& report) const;

  std::array<dsp::Score::Power, 2> powers_;
  std::array<Trace, 2> traces_;  ///< the target and the error
  std::vector<double> unrolled_ = std::vector<double>(window);
  dsp::Spectrum spectrum_{window};
  std::vector<Bucket> buckets_;
  std::size_t bucket_frames_ = 1;
  std::size_t frames_ = 0;
};

}  // namespace foreflow
