#include "framework/base/text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <cmath>
#include <numeric>

namespace foreflow {
namespace {

constexpr std::size_t longest_quote = 60;

/// Insertions, deletions, changes and swaps of neighbours needed to turn `a` into `b`.
std::size_t typing_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> older(b.size() + 1);
  std::vector<std::size_t> old(b.size() + 1);
  std::vector<std::size_t> row(b.size() + 1);
  std::ranges::iota(row, 0);
  for (std::size_t i = 1; i <= a.size(); ++i) {
    older.swap(old);
    old.swap(row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1)});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], older[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
  if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
  double number = 0;
  const char* end = text.data() + text.size();
  const auto [stop, problem] = std::from_chars(end - text.size(), end, number);
  if (problem != std::errc() || stop != end || !std::isfinite(number)) return std::nullopt;
  return number;
}

std::string suggest(std::string_view unknown, const std::vector<std::string>& choices) {
  if (choices.empty()) return "there are none";
  const std::string typed = lower_case(unknown.substr(0, longest_quote));
  const std::string* nearest = nullptr;
  std::size_t least = (typed.size() / 3) + 2;
  for (const std::string& choice : choices) {
    const std::size_t distance =
        typing_distance(typed, lower_case(choice.substr(0, longest_quote)));
    if (distance < least && distance < typed.size()) {
      least = distance;
      nearest = &choice;
    }
  }
  return nearest ? fmt::format("did you mean {}?", quote(*nearest))
                 : fmt::format("the choices are {}", list_of(choices));
}

std::string list_of(const std::vector<std::string>& names) {
  const auto shown = std::min(std::ssize(names), std::ptrdiff_t{60});
  return fmt::format("{}{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                     shown < std::ssize(names) ? ", ..." : "");
}

std::string quote(std::string_view text) {
  // Bytes that are not UTF-8 are left out.
  std::string shown =
      boost::locale::conv::utf_to_utf<char>(std::string(text.substr(0, longest_quote)));
  std::ranges::replace_if(shown, [](unsigned char c) { return c < ' ' || c == 0x7f; }, '?');
  return fmt::format("'{}{}'", shown, text.size() > longest_quote ? "..." : "");
}

std::string lower_case(std::string_view text) {
  return boost::algorithm::to_lower_copy(std::string(text), std::locale::classic());
}

}  // namespace foreflow
