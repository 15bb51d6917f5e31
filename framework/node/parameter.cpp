#include "framework/node/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/text.hpp"
#include "framework/node/node.hpp"

namespace foreflow {
namespace {

bool is_whole(double number) {
  constexpr double largest_exact = 0x1p53;
  return number >= 0 && number <= largest_exact && number == std::floor(number);
}

}  // namespace

Parameter::Parameter(Node* owner, std::string_view name, std::string_view help, const Rules& rules)
    : name_(name), help_(help), rules_(rules) {
  owner->declared.parameters.push_back(this);
}

void Parameter::assign(const Value& value) {
  parse(value);
  where_ = value.where;
  given_ = has_value_ = true;
}

bool Parameter::assign_number(double number) noexcept {
  if (!std::isfinite(number) || !is_in_range(number) || !store(number)) return false;
  return given_ = has_value_ = true;
}

void Parameter::assign_preset(const Location& node_place) {
  where_ = node_place;
  given_ = false;
  has_value_ = !rules_.preset.empty();
  if (has_value_) parse(Value(std::string(rules_.preset), node_place));
}

std::string Parameter::range() const {
  const bool low = std::isfinite(rules_.min);
  const bool high = std::isfinite(rules_.max);
  if (rules_.positive) return high ? fmt::format("above 0 and at most {}", rules_.max) : "above 0";
  if (low && high) return fmt::format("from {} to {}", rules_.min, rules_.max);
  if (low) return fmt::format("at least {}", rules_.min);
  return high ? fmt::format("at most {}", rules_.max) : "";
}

double Parameter::number_in(const Value& value) const {
  std::string text = value.scalar(name_);
  if (const auto number = parse_number(text)) return *number;
  std::ranges::replace(text, ',', '.');
  if (parse_number(text)) {
    refuse(value.where, "{} has a comma; write '{}' with a decimal point ({}) and no separators",
           quote(value.text), name_, text);
  }
  refuse(value.where, "'{}' must be a number such as 8, 0.5 or 1e-3, not {}", name_,
         quote(value.text));
}

bool Parameter::is_in_range(double number) const {
  return number >= rules_.min && number <= rules_.max && (!rules_.positive || number > 0);
}

double Parameter::in_range(double number, const Location& place) const {
  if (!is_in_range(number)) {
    refuse(place, "'{}' is {}, which is out of range; make it {}", name_, number, range());
  }
  return number;
}

std::size_t Parameter::whole(double number, const Location& place) const {
  if (!is_whole(number)) {
    refuse(place, "'{}' must be a whole number from 0 to 2^53, not {}", name_, number);
  }
  return static_cast<std::size_t>(number);
}

void Number::parse(const Value& value) {
  value_ = in_range(number_in(value), value.where);
}

bool Number::store(double number) {
  value_ = number;
  return true;
}

std::string Number::spelling() const {
  return fmt::to_string(value_);
}

void Count::parse(const Value& value) {
  value_ = whole(in_range(number_in(value), value.where), value.where);
}

bool Count::store(double number) {
  if (is_whole(number)) value_ = static_cast<std::size_t>(number);
  return is_whole(number);
}

std::string Count::spelling() const {
  return fmt::to_string(value_);
}

void Length::parse(const Value& value) {
  static constexpr std::array<std::pair<std::string_view, double>, 5> units{
      {{"us", 1e-6}, {"ms", 1e-3}, {"s", 1}, {"min", 60}, {"h", 3600}}};
  const std::string_view text = value.scalar(name());
  for (const auto& [unit, seconds] : units) {
    if (!text.ends_with(unit)) continue;
    std::string_view amount = text.substr(0, text.size() - unit.size());
    if (amount.ends_with(' ')) amount.remove_suffix(1);
    if (const auto number = parse_number(amount); number && *number >= 0) {
      seconds_ = *number * seconds;
      value_ = 0;
      if (seconds_ == 0) value_ = whole(in_range(0, value.where), value.where);
      return;
    }
  }
  if (!parse_number(text)) {
    refuse(value.where, "'{}' must be a number of frames or a time such as 2.5ms or 3s, not {}",
           name(), quote(text));
  }
  value_ = whole(in_range(number_in(value), value.where), value.where);
  seconds_ = 0;
}

void Length::settle(double rate) {
  if (seconds_ == 0) return;
  const double frames = std::max(1.0, std::round(seconds_ * rate));
  if (!given() && (rate == 0 || frames < rules().min)) {
    refuse(where(),
           "the default '{}' of this node is {:g} ms, which suits sound; set it as a number of "
           "frames{}",
           name(), 1000 * seconds_, rate == 0 ? ", or give the source a 'rate'" : "");
  }
  if (rate == 0) {
    refuse(where(), "'{}' is a time, but the graph has no sample rate; give the source a 'rate'",
           name());
  }
  value_ = whole(in_range(frames, where()), where());
}

bool Length::store(double number) {
  if (!is_whole(number)) return false;
  value_ = static_cast<std::size_t>(number);
  seconds_ = 0;
  return true;
}

std::string Length::spelling() const {
  return fmt::to_string(value_);
}

bool parse_flag(const Value& value, std::string_view what) {
  const std::string word = lower_case(value.scalar(what));
  if (word == "true" || word == "yes" || word == "on") return true;
  if (word == "false" || word == "no" || word == "off") return false;
  refuse(value.where, "'{}' must be true or false, not {}", what, quote(value.text));
}

void Flag::parse(const Value& value) {
  value_ = parse_flag(value, name());
}

bool Flag::store(double number) {
  if (number != 0 && number != 1) return false;
  value_ = number == 1;
  return true;
}

std::string Flag::spelling() const {
  return fmt::to_string(value_);
}

void Texts::parse(const Value& value) {
  std::vector<std::string> texts;
  for (const Value& item : value.as_list()) texts.push_back(item.scalar(name()));
  value_ = std::move(texts);
}

std::string Texts::spelling() const {
  return fmt::to_string(fmt::join(value_, "\n"));
}

void Text::parse(const Value& value) {
  value_ = value.scalar(name());
}

std::string input_path(const Value& written) {
  if (written.text == "-" || written.where.line == 0) return written.text;
  return std::filesystem::path(written.where.file).parent_path() / written.text;
}

void Path::parse(const Value& value) {
  if (value.scalar(name()).empty()) refuse(value.where, "'path' is empty; name a file, or '-'");
  value_ = use_ == Use::read ? input_path(value) : value.text;
}

Choice::Choice(Node* owner, std::string_view name, std::string_view help,
               std::initializer_list<std::string_view> words)
    : Text(owner, name, help, {.preset = *words.begin()}), words_(words.begin(), words.end()) {}

void Choice::parse(const Value& value) {
  const auto found = std::ranges::find(words_, value.scalar(name()));
  if (found == words_.end()) {
    refuse(value.where, "'{}' cannot be {}; {}", name(), quote(value.text),
           suggest(value.text, words_));
  }
  value_ = *found;
  index_ = static_cast<std::size_t>(found - words_.begin());
}

void Numbers::parse(const Value& value) {
  const std::vector<Value> rows = value.as_list();
  if (rows.empty()) refuse(value.where, "'{}' is an empty list; give it a number", name());
  const std::size_t columns = rows.front().items.size();
  std::vector<double> numbers;
  for (const Value& row : rows) {
    if (row.items.size() != columns || (columns == 0 && row.kind == Value::Kind::list)) {
      refuse(row.where, "the rows of '{}' must all hold the same count of numbers", name());
    }
    for (const Value& item : row.as_list()) {
      numbers.push_back(in_range(number_in(item), item.where));
    }
  }
  value_ = std::move(numbers);
  is_list_ = value.kind == Value::Kind::list;
  columns_ = columns;
}

std::vector<std::size_t> Numbers::counts() const {
  std::vector<std::size_t> counts;
  counts.reserve(value_.size());
  for (const double number : value_) counts.push_back(whole(number, where()));
  return counts;
}

std::string Numbers::spelling() const {
  const std::string numbers = fmt::to_string(fmt::join(value_, ", "));
  return is_list_ ? "[" + numbers + "]" : numbers;
}

}  // namespace foreflow
