#include "framework/io/table/missing_codes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace foreflow::table {
namespace {

bool is_usual_code(double value) {
  static constexpr std::array either_sign{
      999.0,   9999.0,   99999.0, 999999.0, 9999999.0, 999.9, 9999.9, 99999.9, 999.99,
      9999.99, 99999.99, 999.999, 9999.999, 1e20,      1e30,  9.9e37, 9.91e37, 9.96921e36};
  static constexpr std::array negative{-99.0, -99.9, -99.99, -99.999, -888.0, -8888.0, -7777.0};
  return std::ranges::contains(either_sign, std::abs(value)) ||
         std::ranges::contains(negative, value);
}

}  // namespace

/// The middle half of the distinct values are no codes, however often a code occurs.
MissingCodes::MissingCodes(std::vector<double> first) {
  std::erase_if(first, is_usual_code);
  std::ranges::sort(first);
  first.erase(std::ranges::unique(first).begin(), first.end());
  for (std::size_t i = first.size() / 4; i < first.size() - (first.size() / 4); ++i)
    include(first[i]);
  for (const double value : first) (*this)(value);
  outliers_.clear();
  widenings_ = first.size();
}

bool MissingCodes::is_far(double value) const {
  // Below -99, a usual code is hardly ever a value, unless others are negative.
  const bool telling = value < -99 && is_usual_code(value) && low_ >= 0;
  const double distance = std::max(low_ - value, value - high_);
  const double spans = value < 0 && low_ >= 0 ? 0.5 : 1.5;
  return telling ||
         (low_ <= high_ && distance > spans * (high_ - low_) && distance > 0.6 * std::abs(value));
}

void MissingCodes::include(double value) {
  low_ = std::min(low_, value);
  high_ = std::max(high_, value);
  std::erase_if(outliers_, [&](const Outlier& outlier) {
    return outlier.value >= low_ && outlier.value <= high_;
  });
}

bool MissingCodes::judge(double value) {
  constexpr std::size_t most_outliers = 16;
  auto known = std::ranges::find(outliers_, value, &Outlier::value);
  if (known == outliers_.end()) {
    const auto is_near = [&](const Outlier& other) {
      return std::abs(value - other.value) <= std::abs(value) / 4;
    };
    const bool in_company = !is_usual_code(value) && std::ranges::any_of(outliers_, is_near);
    if (in_company || !is_far(value) || outliers_.size() == most_outliers) {
      std::erase_if(outliers_, is_near);
      include(value);
      ++widenings_;
      return false;
    }
    known = outliers_.insert(known, {value, 0});
  }
  ++known->count;
  if (!is_usual_code(value)) return false;
  auto code = std::ranges::find(taken_, value, &Outlier::value);
  if (code == taken_.end()) code = taken_.insert(code, {value, 0});
  ++code->count;
  return true;
}

void MissingCodes::report(std::vector<std::string>& warnings, const std::string& column) const {
  for (const auto& [value, count] : taken_) {
    warnings.push_back(
        fmt::format("{}: {} is far outside the other values, and was read as missing ({} in all); "
                    "if it is a value, "
                    "set 'missing' to none (--missing none)",
                    column, value, count));
  }
  // A signal with only a few levels has them all far apart.
  constexpr std::size_t fewest_levels = 8;
  for (const auto& [value, count] : outliers_) {
    if (count < 2 || is_usual_code(value) || widenings_ < fewest_levels || !is_far(value)) continue;
    warnings.push_back(
        fmt::format("{0}: {1} is far outside the other values, and occurs {2} times; if it means "
                    "missing, name it "
                    "in 'missing' (--missing {1})",
                    column, value, count));
  }
}

}  // namespace foreflow::table
