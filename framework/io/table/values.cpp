#include "framework/io/table/values.hpp"

#include <algorithm>

#include "framework/node/port.hpp"

namespace foreflow::table {
namespace {

constexpr std::string_view choose_a_mark =
    "say which with decimal 'comma' or decimal 'point' (--decimal)";

}  // namespace

Values::Values(const Column& column, std::string file, const Dialect& dialect,
               const std::vector<std::string>& codes, std::span<const std::string> first)
    : file_(std::move(file)),
      label_(column.label()),
      affix_(column.affix),
      dialect_(dialect),
      named_texts_(codes) {
  for (const std::string& code : codes) {
    if (const auto value = number_in(code, Decimal::unknown)) named_numbers_.push_back(*value);
  }
  std::vector<double> numbers;
  const std::string* text = nullptr;
  for (const std::string& cell : first) {
    const auto value = number(cell);
    if (value && !std::ranges::contains(named_numbers_, *value)) numbers.push_back(*value);
    if (!text && !is_numeric(affix_.removed_from(cell)) && !is_named(cell)) text = &cell;
  }
  if (text && numbers.empty() && column.kind != Column::Kind::values) {
    refuse({file_},
           "column {} holds text such as {}, not numbers; choose another with 'column' (--column), "
           "or name the text in 'missing' (--missing)",
           label_, quote(*text));
  }
  if (!std::ranges::contains(codes, "none")) usual_codes_.emplace(std::move(numbers));
}

std::optional<double> Values::number(std::string_view cell) const {
  if (affix_.empty()) return number_in(cell, dialect_.decimal);
  return number_in(affix_.removed_from(cell), dialect_.decimal);
}

bool Values::is_named(std::string_view cell) const {
  return is_missing_mark(cell) || std::ranges::contains(named_texts_, cell);
}

double Values::operator()(std::string_view cell, int line) {
  const std::optional<double> value = number(cell);
  if (value && std::abs(*value) <= limits::magnitude) {
    ++numbers_;
    if (std::ranges::contains(named_numbers_, *value)) return missing;
    if (!affix_.empty() && *value != 0 && !cell.ends_with(affix_.suffix) && affix_.may_multiply()) {
      refuse({file_, line},
             "{} lacks the {} of the other numbers in column {}, which may multiply them; write "
             "them all alike",
             quote(cell), quote(trimmed(affix_.suffix)), label_);
    }
    if (dialect_.decimal == Decimal::unknown)
      settle_decimal(affix_.empty() ? cell : affix_.removed_from(cell), *value, line);
    return usual_codes_ && (*usual_codes_)(*value) ? missing : *value;
  }
  if (is_named(cell)) return missing;
  // A stream may have begun in mid-line, before its form showed.
  const std::optional<Affix> affix =
      numbers_ <= 1 && affix_.empty() ? Affix::of(cell) : std::nullopt;
  if (affix && affix == std::exchange(stray_affix_, affix)) {
    affix_ = *affix;
    return (*this)(cell, line);
  }
  if (!value && dialect_.decimal == Decimal::unknown && is_numeric(affix_.removed_from(cell))) {
    refuse({file_, line}, "{} is ambiguous: the comma is a decimal mark or parts thousands; {}",
           quote(cell), choose_a_mark);
  }
  stray_.add(line, cell);
  return missing;
}

/// Where the first rows showed no decimal mark, the first cell that does sets it for the rest.
void Values::settle_decimal(std::string_view cell, double value, int line) {
  const bool has_mark = cell.find_first_of(".,") != std::string_view::npos;
  if (has_mark) dialect_.decimal = decimal_shown_by(cell);
  if (dialect_.decimal == Decimal::comma && read_a_point_) {
    refuse({file_, line},
           "{} has a decimal comma, but a point in an earlier row was read as the decimal mark; {}",
           quote(cell), choose_a_mark);
  }
  // Beside 998, 1.001 may well be 1001, unless commas part the cells.
  const bool in_doubt =
      has_mark && dialect_.decimal == Decimal::unknown && dialect_.separator != ',';
  const double doubtful = in_doubt ? value : last_;
  const double plain = in_doubt ? last_ : value;
  if (in_doubt != last_in_doubt_ &&
      std::abs((1000 * doubtful) - plain) < std::abs(doubtful - plain)) {
    refuse({file_, line},
           "{} after {} is ambiguous: the point is a decimal mark or parts thousands; {}",
           quote(cell), last_, choose_a_mark);
  }
  read_a_point_ = read_a_point_ || has_mark;
  last_ = value;
  last_in_doubt_ = in_doubt;
}

void Values::report(std::vector<std::string>& warnings) const {
  stray_.report(warnings, file_, "{} is not a number, and was read as a missing value");
  if (usual_codes_) usual_codes_->report(warnings, fmt::format("{}, column {}", file_, label_));
}

}  // namespace foreflow::table
