#include "framework/graph/assign.hpp"

#include <algorithm>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

template <class Items, class Name>
auto* find_named(const Items& items, const std::string& name, Name name_of) {
  const auto found = std::ranges::find(items, name, name_of);
  return found == items.end() ? nullptr : *found;
}

[[noreturn]] void refuse_unknown_key(const Value& member, const std::string& type,
                                     const Node& node) {
  std::vector<std::string> keys;
  keys.reserve(node.declared.inputs.size() + node.declared.parameters.size());
  for (const Input* input : node.declared.inputs) keys.push_back(input->name);
  for (const Parameter* parameter : node.declared.parameters) keys.push_back(parameter->name());
  refuse(member.key_where, "'{}' has no input or parameter {}; {}", type, quote(member.key),
         suggest(member.key, keys));
}

}  // namespace

void assign_parameters(Node& node, const std::string& type, const Value& settings) {
  for (Parameter* parameter : node.declared.parameters) {
    parameter->assign_preset(node.context.where);
  }
  for (const Value& member : settings.items) {
    if (Parameter* parameter = find_named(node.declared.parameters, member.key, &Parameter::name)) {
      parameter->assign(member);
    } else if (member.key != "type" &&
               !find_named(node.declared.inputs, member.key, &Input::name)) {
      refuse_unknown_key(member, type, node);
    }
  }
  for (const Parameter* parameter : node.declared.parameters) {
    if (parameter->given() || !parameter->rules().required) continue;
    refuse(node.context.where, "{} needs the parameter '{}'; add it. {}", quote(node.context.name),
           parameter->name(), parameter->help());
  }
}

}  // namespace foreflow
