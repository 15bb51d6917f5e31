#include "framework/graph/settings.hpp"

#include <algorithm>
#include <ranges>

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/yaml.hpp"

namespace foreflow {
namespace {

std::vector<std::string> keys_of(const Value& map) {
  return {std::from_range, map.items | std::views::transform(&Value::key)};
}

}  // namespace

Override Override::parse(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos || equals == 0) {
    refuse({}, "{} is no setting; write NAME=VALUE or NODE.PARAM=VALUE", quote(assignment));
  }
  const std::string name = assignment.substr(0, equals);
  return {name, parse_argument(assignment.substr(equals + 1), "--set " + name)};
}

Settings::Settings(const std::vector<Override>& overrides)
    : overrides_{{"", Value::map()}}, paths_{""} {
  for (const Override& setting : overrides) add(setting.name, setting.value, true);
}

/// `name` is "param", "node.param", "outer.inner.param" or "outer/inner.param".
void Settings::add(const std::string& name, Value value, bool replace) {
  const std::size_t dot = name.rfind('.');
  std::string path = dot == std::string::npos ? "" : name.substr(0, dot);
  std::ranges::replace(path, '.', '/');
  Value& settings = overrides_.try_emplace(path, Value::map()).first->second;
  const std::string key = name.substr(dot + 1);
  if (replace || !settings.find(key)) settings.set(key, std::move(value));
}

Value Settings::top_level() const {
  return overrides_.at("");
}

Value Settings::for_node(const Value& written, const Value& params, const std::string& path) {
  if (written.kind != Value::Kind::map) {
    refuse(written.key_where, "node {} needs settings, such as {{type: gain, in: x}}",
           quote(written.key));
  }
  paths_.insert(path);
  Value node = written;
  substitute(node, params);
  if (const auto found = overrides_.find(path); found != overrides_.end()) {
    for (const Value& setting : found->second.items) node.set(setting.key, setting);
  }
  std::erase_if(node.items, [&](const Value& member) {
    if (!member.key.contains('.')) return false;
    add(path + "." + member.key, member, false);
    return true;
  });
  return node;
}

void Settings::substitute(Value& value, const Value& params) {
  for (Value& item : value.items) substitute(item, params);
  // On a command line, $ is the shell's business.
  const bool typed_in_graph = value.where.line != 0 || value.where.file.empty();
  if (typed_in_graph && value.text.starts_with("$$")) {
    value.text.erase(0, 1);
  } else if (typed_in_graph && value.text.starts_with('$')) {
    const std::string name = value.text.substr(1);
    const Value* param = params.find(name);
    if (!param) {
      refuse(value.where, "{} is not in 'params'; {}", quote(name), suggest(name, keys_of(params)));
    }
    Value replacement = *param;
    replacement.key = std::move(value.key);
    replacement.key_where = std::move(value.key_where);
    value = std::move(replacement);
    for (const Value& item : value.items) spend(item);
  }
  values_ += 1;
  bytes_ += value.text.size();
  if (values_ > limits::yaml_values || bytes_ > limits::yaml_text_bytes) {
    refuse(value.where,
           "with its subgraphs and params expanded, the graph exceeds the limit of {} "
           "values or {} MiB",
           limits::yaml_values, limits::yaml_text_bytes >> 20);
  }
}

void Settings::spend(const Value& value) {
  values_ += 1;
  bytes_ += value.text.size();
  for (const Value& item : value.items) spend(item);
}

std::exception_ptr Settings::unused() const {
  for (const auto& [path, settings] : overrides_) {
    if (paths_.contains(path)) continue;
    return std::make_exception_ptr(
        Refusal(settings.items.front().key_where,
                fmt::format("no node is named {}; {}", quote(path),
                            suggest(path, {std::next(paths_.begin()), paths_.end()}))));
  }
  return nullptr;
}

Value bind_params(const Description& subgraph, const Value& given,
                  const std::vector<std::string>& ports) {
  Value params = subgraph.params;
  for (const Value& member : given.items) {
    if (std::ranges::contains(ports, member.key)) continue;
    if (!params.find(member.key)) {
      std::vector<std::string> known = keys_of(params);
      known.append_range(ports);
      refuse(member.key_where, "{} has no parameter {}; {}", quote(subgraph.where.file),
             quote(member.key), suggest(member.key, known));
    }
    params.set(member.key, member);
  }
  for (const Value& param : params.items) {
    if (param.kind != Value::Kind::empty) continue;
    refuse(param.key_where, "the parameter {} has no value; give one here or with --set {}=VALUE",
           quote(param.key), param.key);
  }
  return params;
}

}  // namespace foreflow
