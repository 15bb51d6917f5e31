#pragma once

#include "framework/io/table/missing_codes.hpp"
#include "framework/io/table/outline.hpp"
#include "framework/io/table/tally.hpp"

namespace foreflow::table {

/// Turns the cells of one column into samples.
class Values {
 public:
  /// `codes` are texts or numbers that mean missing; "none" among them rules out the usual numbers.
  /// `first` are cells that will come again.
  Values(const Column& column, std::string file, const Dialect& dialect,
         const std::vector<std::string>& codes, std::span<const std::string> first);

  /// Refuses a number that could mean two things.
  double operator()(std::string_view cell, int line);
  void report(std::vector<std::string>& warnings) const;

 private:
  [[nodiscard]] std::optional<double> number(std::string_view cell) const;
  [[nodiscard]] bool is_named(std::string_view cell) const;
  void settle_decimal(std::string_view cell, double value, int line);

  std::string file_;
  std::string label_;
  Affix affix_;
  Dialect dialect_;
  std::vector<std::string> named_texts_;
  std::vector<double> named_numbers_;
  std::optional<MissingCodes> usual_codes_;
  Tally stray_;
  std::size_t numbers_ = 0;
  std::optional<Affix> stray_affix_;

  // While the decimal mark is not known.
  bool read_a_point_ = false;
  double last_ = 0;
  bool last_in_doubt_ = false;
};

}  // namespace foreflow::table
