#include "framework/graph/yaml_text.hpp"

#include <algorithm>

namespace foreflow {
namespace {

constexpr auto npos = std::string_view::npos;

bool is_quote(char c) {
  return c == '"' || c == '\'';
}

std::size_t indent_of(std::string_view line) {
  return line.find_first_not_of(" \t\r");
}

std::size_t closing_quote(std::string_view line, std::size_t from, char mark) {
  for (std::size_t i = from; i < line.size(); ++i) {
    const bool escape = mark == '"' ? line[i] == '\\' : line.substr(i).starts_with("''");
    if (escape) {
      ++i;
    } else if (line[i] == mark) {
      return i;
    }
  }
  return npos;
}

/// A quote that stands where a value may start, and has no partner on its line.
std::size_t lone_quote(std::string_view line) {
  char before = ':';
  for (std::size_t i = 0; i < line.size(); ++i) {
    const char c = line[i];
    if (c == '#' && (i == 0 || line[i - 1] == ' ' || line[i - 1] == '\t')) break;
    const bool starts_value = std::string_view(":[{").contains(before) ||
                              (before == ',' && line.find_first_of("[{") < i) ||
                              (before == '-' && line[i - 1] == ' ');
    if (is_quote(c) && starts_value) {
      const std::size_t closing = closing_quote(line, i + 1, c);
      if (closing == npos) return i;
      i = closing;
    }
    if (c != ' ' && c != '\t') before = c;
  }
  return npos;
}

[[noreturn]] void refuse_quote(const std::string& file, int line, std::size_t at) {
  refuse({file, line, static_cast<int>(at) + 1}, "this quote is unclosed; close it");
}

}  // namespace

YamlText::YamlText(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  if (text.contains('\0')) return;  // UTF-16, whose columns are not bytes
  for (std::size_t at = 0; at < text.size(); at += lines_.back().size() + 1) {
    lines_.push_back(text.substr(at, text.find('\n', at) - at));
  }
}

std::string_view YamlText::line(int number) const {
  return number >= 1 && number <= std::ssize(lines_) ? lines_[number - 1] : "";
}

/// A quoted text may go on in lines that are indented further.
bool YamlText::is_closed(int number, std::size_t opening) const {
  const std::string_view first = line(number);
  if (closing_quote(first, opening + 1, first[opening]) != npos) return true;
  const std::size_t least = indent_of(first) + (indent_of(first) == opening ? 0 : 1);
  for (int next = number + 1; next <= std::ssize(lines_) && indent_of(line(next)) >= least;
       ++next) {
    if (closing_quote(line(next), 0, first[opening]) != npos) return true;
  }
  return false;
}

void YamlText::check_quote(const Location& where) const {
  const std::string_view text = line(where.line);
  auto at = static_cast<std::size_t>(where.column - 1);
  while (at < text.size() && (text[at] == '&' || text[at] == '!')) {  // an anchor or a tag
    at = text.find_first_not_of(' ', text.find(' ', at));
  }
  if (at < text.size() && is_quote(text[at]) && !is_closed(where.line, at)) {
    refuse_quote(where.file, where.line, at);
  }
}

void YamlText::check_indent(const Location& where) const {
  const std::string_view text = line(where.line);
  const std::size_t indent = indent_of(text);
  const std::size_t tab = text.substr(0, indent).find('\t');
  if (indent == npos || text[indent] == '#' || tab == npos) return;
  refuse({where.file, where.line, static_cast<int>(tab) + 1},
         "a tab indents this line; indent with spaces");
}

void YamlText::explain(int good_line, const Location& error, bool in_flow) const {
  for (int number = std::max(good_line, 1); number <= error.line; ++number) {
    if (!in_flow) check_indent({error.file, number});
    const std::size_t at = lone_quote(line(number));
    if (at != npos && !is_closed(number, at)) refuse_quote(error.file, number, at);
  }
}

}  // namespace foreflow
