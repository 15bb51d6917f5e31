#pragma once

#include <concepts>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "framework/base/error.hpp"

namespace foreflow {

/// A piece of a graph as its author wrote it, with its place, before anything has given it a type.
struct Value {
  enum class Kind : std::uint8_t { empty, scalar, list, map };
  using Member = std::pair<std::string, Value>;

  Value() = default;
  // NOLINTBEGIN(google-explicit-constructor): graphs built in code are written with literals.
  Value(std::string scalar, Location place = {})
      : kind(Kind::scalar), text(std::move(scalar)), where(std::move(place)) {}
  Value(const char* scalar) : Value(std::string(scalar)) {}
  template <class Number>
    requires std::is_arithmetic_v<Number>
  Value(Number number) : Value(fmt::format("{}", number)) {}
  // NOLINTEND(google-explicit-constructor)

  static Value list(std::vector<Value> items);
  static Value map(std::initializer_list<Member> members = {});

  /// The member of a map called `name`, or null.
  [[nodiscard]] const Value* find(std::string_view name) const;
  /// Adds a member to a map, or replaces the one that has this name.
  Value& set(const std::string& name, Value member);

  /// The scalar's text; refuses anything else, calling it `what`.
  [[nodiscard]] const std::string& scalar(std::string_view what) const;
  /// The items of a list, or the value itself as the only item.
  [[nodiscard]] std::vector<Value> as_list() const;

  Kind kind = Kind::empty;
  std::string text;
  std::vector<Value> items;  ///< of a list or map
  Location where;
  std::string key;  ///< when this is a member of a map
  Location key_where;
};

}  // namespace foreflow
