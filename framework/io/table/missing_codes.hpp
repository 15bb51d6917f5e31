#pragma once

#include <cmath>
#include <string>
#include <vector>

namespace foreflow::table {

/// Tells the numbers that stand for "missing" in a column from its values. Such a code is far
/// outside the other values, and has none near it.
class MissingCodes {
 public:
  /// `first` are values that will come again. They let it judge the very first.
  explicit MissingCodes(std::vector<double> first);

  /// Whether `value` is one of the usual codes here.
  bool operator()(double value) {
    if (value >= low_ && value <= high_) return false;
    return judge(value);
  }

  /// `column` says where, as a message would.
  void report(std::vector<std::string>& warnings, const std::string& column) const;

 private:
  struct Outlier {
    double value;
    std::size_t count;
  };

  bool judge(double value);
  [[nodiscard]] bool is_far(double value) const;
  void include(double value);

  double low_ = HUGE_VAL;  ///< of the values that are not outliers
  double high_ = -HUGE_VAL;
  std::size_t widenings_ = 0;
  std::vector<Outlier> outliers_;
  std::vector<Outlier> taken_;  ///< for missing, at some time
};

}  // namespace foreflow::table
