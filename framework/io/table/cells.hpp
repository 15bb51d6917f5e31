#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace foreflow::table {

inline constexpr auto npos = std::string_view::npos;
inline constexpr std::string_view digits = "0123456789";

enum class Decimal : std::uint8_t { unknown, point, comma };

/// Cuts records into cells, without their quotes and surrounding blanks.
class Splitter {
 public:
  /// A space stands for any run of blanks.
  explicit Splitter(char separator) : separator_(separator) {}
  /// Valid until the next call, and while `record` is.
  const std::vector<std::string_view>& operator()(std::string_view record);

 private:
  void split_quoted(std::string_view record);

  char separator_;
  std::vector<std::string_view> cells_;
  std::string unquoted_;
};

std::string_view trimmed(std::string_view text);

/// An empty cell, `NA`, `NaN` and the like.
bool is_missing_mark(std::string_view cell);

/// What a number may carry in a cell: a currency, a label such as "temp:", or a unit.
struct Affix {
  /// Nothing if the cell is a bare number, or none.
  static std::optional<Affix> of(std::string_view cell);
  [[nodiscard]] std::string removed_from(std::string_view cell) const;
  /// Whether the suffix may stand for a power of ten, as in 1.02k.
  [[nodiscard]] bool may_multiply() const;
  /// The name that it gives, if any.
  [[nodiscard]] std::string label() const;
  [[nodiscard]] bool empty() const { return prefix.empty() && suffix.empty(); }
  bool operator==(const Affix&) const = default;

  std::string prefix;
  std::string suffix;
};

/// Whether a cell is a number with either decimal mark.
bool is_numeric(std::string_view cell);

/// The number in a cell, which may have separators between its thousands. `Decimal::unknown`
/// takes either mark, unless the cell could mean two things.
std::optional<double> number_in(std::string_view cell, Decimal decimal);

/// The only decimal mark with which the cell is a number, or `Decimal::unknown`.
Decimal decimal_shown_by(std::string_view cell);

/// Text as a CSV cell that a spreadsheet will not take for a formula.
std::string text_cell(std::string_view text);

}  // namespace foreflow::table
