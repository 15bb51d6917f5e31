#pragma once

#include <cstdint>
#include <filesystem>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "framework/base/value.hpp"

namespace foreflow {

class Node;

/// What a parameter is to the code that sets it on the user's behalf.
struct Meaning {
  enum class Kind : std::uint8_t {
    other,
    freeze,     ///< a flag that stops learning, which a forecast sets
    size,       ///< a whole number that `tune` turns
    scale,      ///< a positive number that `tune` turns
    forgetting  ///< a factor below 1, of which `tune` turns the distance from 1
  };
  Kind kind = Kind::other;
  double reach = 1;  ///< `tune` tries values within this factor of the present one
};

namespace meanings {
inline constexpr Meaning freeze{Meaning::Kind::freeze};
inline constexpr Meaning order{Meaning::Kind::size, 4};
inline constexpr Meaning step{Meaning::Kind::scale, 16};
inline constexpr Meaning amplitude{Meaning::Kind::scale, 8};
inline constexpr Meaning forgetting{Meaning::Kind::forgetting, 16};
}  // namespace meanings

/// What a parameter accepts.
struct Rules {
  std::string_view preset{};  ///< the default, as a graph would write it
  double min = -std::numeric_limits<double>::infinity();
  double max = std::numeric_limits<double>::infinity();
  bool positive = false;  ///< more than zero
  bool required = false;
  bool live = false;  ///< may change while the graph runs
  Meaning meaning{};
};

/// A setting of a node. Declare one as a member; parsing, messages, the schema and the reference
/// page all follow from the declaration.
class Parameter {
 public:
  Parameter(Node* owner, std::string_view name, std::string_view help, const Rules& rules = {});
  Parameter(const Parameter&) = delete;
  Parameter& operator=(const Parameter&) = delete;
  virtual ~Parameter() = default;

  /// Refuses a bad value and then keeps the old one.
  void assign(const Value& value);
  void assign_preset(const Location& node_place);
  /// Takes a number without allocating. Returns false, and changes nothing, if it does not fit.
  bool assign_number(double number) noexcept;
  /// Called once the graph's sample rate is known (0 if it has none).
  virtual void settle(double /*rate*/) {}

  /// "number", "integer", "length", "boolean", "text", "path", "choice", "numbers" or "texts".
  [[nodiscard]] virtual std::string_view kind() const = 0;
  [[nodiscard]] virtual std::vector<std::string> choices() const { return {}; }
  /// Equal for equal settings, however they were spelt. Empty when there is no value.
  [[nodiscard]] std::string canonical() const { return has_value_ ? spelling() : ""; }
  /// The bounds in words, such as "from 1 to 8"; empty if there are none.
  [[nodiscard]] std::string range() const;

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] std::string_view help() const { return help_; }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] bool given() const { return given_; }
  /// Where the value was written, or else where its node was.
  [[nodiscard]] const Location& where() const { return where_; }

 protected:
  virtual void parse(const Value& value) = 0;
  /// Stores a number that is in range, if it is of this kind.
  virtual bool store(double /*number*/) { return false; }
  [[nodiscard]] virtual std::string spelling() const = 0;
  [[nodiscard]] double number_in(const Value& value) const;
  [[nodiscard]] double in_range(double number, const Location& place) const;
  [[nodiscard]] std::size_t whole(double number, const Location& place) const;

  bool has_value_ = false;

 private:
  [[nodiscard]] bool is_in_range(double number) const;

  std::string name_;
  std::string_view help_;
  Rules rules_;
  Location where_;
  bool given_ = false;
};

/// A parameter that reads as a `T`.
template <class T>
class Setting : public Parameter {
 public:
  using Parameter::Parameter;
  operator const T&() const { return value_; }  // NOLINT(google-explicit-constructor)
  const T& operator*() const { return value_; }
  const T* operator->() const { return &value_; }
  /// For a default that depends on other settings. Returns the value in force.
  const T& default_to(const T& value) {
    has_value_ = true;
    return given() ? value_ : value_ = value;
  }

 protected:
  T value_{};
};

class Number final : public Setting<double> {
 public:
  using Setting::Setting;
  [[nodiscard]] std::string_view kind() const override { return "number"; }

 private:
  void parse(const Value& value) override;
  bool store(double number) override;
  [[nodiscard]] std::string spelling() const override;
};

class Count final : public Setting<std::size_t> {
 public:
  using Setting::Setting;
  [[nodiscard]] std::string_view kind() const override { return "integer"; }

 private:
  void parse(const Value& value) override;
  bool store(double number) override;
  [[nodiscard]] std::string spelling() const override;
};

/// A number of frames, which may be written as a time such as `20ms`.
class Length final : public Setting<std::size_t> {
 public:
  using Setting::Setting;
  void settle(double rate) override;
  /// Known even before the rate is.
  [[nodiscard]] bool is_zero() const { return value_ == 0 && seconds_ == 0; }
  [[nodiscard]] std::string_view kind() const override { return "length"; }

 private:
  void parse(const Value& value) override;
  bool store(double number) override;
  [[nodiscard]] std::string spelling() const override;
  double seconds_ = 0;
};

class Flag final : public Setting<bool> {
 public:
  using Setting::Setting;
  [[nodiscard]] std::string_view kind() const override { return "boolean"; }

 private:
  void parse(const Value& value) override;
  bool store(double number) override;
  [[nodiscard]] std::string spelling() const override;
};

/// One text or a list of them.
class Texts final : public Setting<std::vector<std::string>> {
 public:
  using Setting::Setting;
  [[nodiscard]] std::string_view kind() const override { return "texts"; }

 private:
  void parse(const Value& value) override;
  [[nodiscard]] std::string spelling() const override;
};

class Text : public Setting<std::string> {
 public:
  using Setting::Setting;
  [[nodiscard]] std::string_view kind() const override { return "text"; }

 protected:
  void parse(const Value& value) override;
  [[nodiscard]] std::string spelling() const override { return value_; }
};

/// A file, or `-` for the standard stream. One that is read is relative to the graph that names it.
class Path final : public Text {
 public:
  enum class Use : std::uint8_t { read, write };
  Path(Node* owner, Use use, std::string_view help)
      : Text(owner, "path", help, {.required = true}), use_(use) {}
  [[nodiscard]] Use use() const { return use_; }
  [[nodiscard]] std::string_view kind() const override { return "path"; }

 private:
  void parse(const Value& value) override;
  Use use_;
};

/// One of a fixed set of words; the first is the default.
class Choice final : public Text {
 public:
  Choice(Node* owner, std::string_view name, std::string_view help,
         std::initializer_list<std::string_view> words);
  /// The chosen word's place in the list, as an enum that has the same order.
  template <class Enum>
  [[nodiscard]] Enum as() const {
    return static_cast<Enum>(index_);
  }
  [[nodiscard]] std::string_view kind() const override { return "choice"; }
  [[nodiscard]] std::vector<std::string> choices() const override { return words_; }

 private:
  void parse(const Value& value) override;
  std::vector<std::string> words_;
  std::size_t index_ = 0;
};

/// A number, a list, or a list of equally long lists, held row after row.
class Numbers final : public Setting<std::vector<double>> {
 public:
  using Setting::Setting;
  [[nodiscard]] bool is_list() const { return is_list_; }
  /// The length of each inner list; 0 if the lists are not nested.
  [[nodiscard]] std::size_t columns() const { return columns_; }
  /// The values as whole numbers; refuses fractions.
  [[nodiscard]] std::vector<std::size_t> counts() const;
  [[nodiscard]] std::string_view kind() const override { return "numbers"; }

 private:
  void parse(const Value& value) override;
  [[nodiscard]] std::string spelling() const override;
  bool is_list_ = false;
  std::size_t columns_ = 0;
};

/// `true` or `false`, also spelt `yes`, `no`, `on` and `off`; refuses anything else.
bool parse_flag(const Value& value, std::string_view what);

/// Where a path that is read points: beside the graph file that it was written in, if any.
std::string input_path(const Value& written);

}  // namespace foreflow
