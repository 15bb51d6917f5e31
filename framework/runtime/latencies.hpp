#pragma once

#include <array>
#include <chrono>
#include <map>
#include <string>

namespace foreflow {

/// Percentiles of any number of delays, to 5%, in constant memory.
class Latencies {
 public:
  void add(std::chrono::duration<double, std::micro> delay);
  /// In microseconds, rounded up. Empty if there were none.
  [[nodiscard]] std::map<std::string, double> figures() const;

 private:
  static constexpr double bins_per_octave = 16;
  std::array<std::size_t, 400> counts_{};
  std::size_t total_ = 0;
};

}  // namespace foreflow
