#include "framework/base/value.hpp"

#include <algorithm>

namespace foreflow {

Value Value::list(std::vector<Value> items) {
  Value list;
  list.kind = Kind::list;
  list.items = std::move(items);
  return list;
}

Value Value::map(std::initializer_list<Member> members) {
  Value map;
  map.kind = Kind::map;
  for (const auto& [name, member] : members) map.set(name, member);
  return map;
}

const Value* Value::find(std::string_view name) const {
  const auto found = std::ranges::find(items, name, &Value::key);
  return found == items.end() ? nullptr : &*found;
}

Value& Value::set(const std::string& name, Value member) {
  member.key = name;
  if (member.key_where.file.empty()) member.key_where = member.where;
  const auto found = std::ranges::find(items, name, &Value::key);
  return (found == items.end() ? items.emplace_back() : *found) = std::move(member);
}

const std::string& Value::scalar(std::string_view what) const {
  if (kind == Kind::empty) refuse(where, "'{}' has no value; write one after the colon", what);
  if (kind != Kind::scalar) {
    refuse(where, "'{}' takes a single value, not a {}", what, kind == Kind::list ? "list" : "map");
  }
  return text;
}

std::vector<Value> Value::as_list() const {
  return kind == Kind::list ? items : std::vector<Value>{*this};
}

}  // namespace foreflow
