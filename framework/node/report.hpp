#pragma once

#include <map>
#include <string>
#include <vector>

namespace foreflow {

/// What a node has to say about the run so far.
struct Report {
  enum class Detail : unsigned char {
    figures,
    traces  ///< also lists of numbers, such as weights
  };
  Detail detail = Detail::figures;

  /// Scores for the summary. One that is undefined is NaN.
  std::map<std::string, double> figures{};
  /// Measurements that are not scores, such as a level or a latency.
  std::map<std::string, double> gauges{};
  std::map<std::string, std::vector<double>> traces{};
  std::vector<std::string> warnings{};
  std::size_t dropped_frames = 0;
};

}  // namespace foreflow
