#include "framework/graph/description.hpp"

#include <algorithm>

#include "framework/base/limits.hpp"
#include "framework/base/read_file.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/yaml.hpp"
#include "framework/node/parameter.hpp"

namespace foreflow {
namespace {

void require_keys(const Value& map, const std::vector<std::string>& known) {
  for (const Value& member : map.items) {
    if (std::ranges::contains(known, member.key)) continue;
    refuse(member.key_where, "unknown key {}; {}", quote(member.key),
           member.find("type") ? "indent it under 'nodes:'" : suggest(member.key, known));
  }
}

Value section(const Value& document, std::string_view key) {
  const Value* found = document.find(key);
  if (!found || found->kind == Value::Kind::empty) return Value::map();
  if (found->kind != Value::Kind::map) {
    refuse(found->where, "'{}' must be a map; write one indented 'name: ...' for each entry", key);
  }
  return *found;
}

Description::Variant read_variant(const Value& entry) {
  if (entry.kind != Value::Kind::map || !entry.find("type")) {
    refuse(entry.where, "an entry of 'by_rate' looks like {{from: 4000, type: speech}}");
  }
  require_keys(entry, {"from", "type"});
  const Value* from = entry.find("from");
  const auto rate = from ? parse_number(from->scalar("from")) : 0;
  if (!rate) refuse(entry.where, "'from' must be a sample rate, such as 4000");
  return {*rate, *entry.find("type")};
}

}  // namespace

Description::Description(const Value& document) : where(document.where) {
  if (document.kind != Value::Kind::map) {
    refuse(where, "this is not a graph; start with 'nodes:' and list the nodes under it");
  }
  require_keys(document,
               {"nodes", "params", "description", "inputs", "outputs", "per_channel", "by_rate"});
  params = section(document, "params");
  nodes = section(document, "nodes");
  outputs = section(document, "outputs");
  if (const Value* text = document.find("description")) summary = text->scalar("description");
  if (const Value* names = document.find("inputs")) inputs = names->as_list();
  if (const Value* flag = document.find("per_channel")) {
    per_channel = parse_flag(*flag, "per_channel");
  }
  if (const Value* variants = document.find("by_rate")) {
    for (const Value& entry : variants->as_list()) by_rate.push_back(read_variant(entry));
  }
  if (nodes.items.empty() && !is_subgraph()) {
    refuse(where, "the graph has no nodes; list them, indented, under 'nodes:'");
  }
  if (!inputs.empty() && !is_subgraph()) {
    refuse(inputs.front().where, "a graph with 'inputs' needs 'outputs', such as {{out: last}}");
  }
}

Description Description::from_file(const std::string& path, const Location& named_at) {
  return from_text(read_file(path, limits::graph_file_bytes, named_at), path);
}

Description Description::from_text(const std::string& yaml, const std::string& name) {
  if (yaml.size() > limits::graph_file_bytes) {
    refuse({name}, "the graph is larger than the limit of {} MiB", limits::graph_file_bytes >> 20);
  }
  Value document = parse_yaml(yaml, name);
  if (document.where.file.empty()) document.where = {name, 1, 1};
  return Description(document);
}

Description& Description::input(const std::string& name) {
  inputs.emplace_back(name);
  return *this;
}

Description& Description::node(const std::string& name, const std::string& type,
                               std::initializer_list<Value::Member> settings) {
  if (nodes.find(name)) refuse({}, "the node name {} is repeated; rename one", quote(name));
  nodes.set(name, Value::map(settings)).set("type", type);
  return *this;
}

Description& Description::output(const std::string& name, Value wires) {
  outputs.set(name, std::move(wires));
  return *this;
}

Value Description::document() const {
  Value document = Value::map();
  if (!summary.empty()) document.set("description", summary);
  if (!params.items.empty()) document.set("params", params);
  if (per_channel) document.set("per_channel", true);
  if (!inputs.empty()) document.set("inputs", Value::list(inputs));
  if (!outputs.items.empty()) document.set("outputs", outputs);
  document.set("nodes", nodes);
  return document;
}

bool names_a_file(std::string_view type) {
  return type.find_first_of("/.") != std::string_view::npos;
}

}  // namespace foreflow
