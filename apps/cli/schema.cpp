#include "apps/cli/command.hpp"
#include "apps/cli/printing.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::cli {
namespace {

Json any_of(std::initializer_list<Json> choices) {
  return {{"anyOf", Json(Json::array_t(choices))}};
}

Json matching(const char* pattern) {
  return {{"type", "string"}, {"pattern", pattern}};
}

Json one_or_list(const Json& item) {
  return any_of({item, {{"type", "array"}, {"items", item}}});
}

Json own_schema(const Parameter& parameter) {
  const std::string_view kind = parameter.kind();
  const Rules& rules = parameter.rules();
  Json number{{"type", kind == "integer" || kind == "length" ? "integer" : "number"}};
  if (std::isfinite(rules.min)) number["minimum"] = rules.min;
  if (std::isfinite(rules.max)) number["maximum"] = rules.max;
  if (rules.positive) number["exclusiveMinimum"] = 0;
  // YAML 1.1 readers take 1e-3 for text.
  number = any_of({number, matching("^[-+]?[0-9.]+[eE][-+]?[0-9]+$")});
  if (kind == "number" || kind == "integer") return number;
  if (kind == "length") return any_of({number, matching("^[0-9.]+ ?(us|ms|s|min|h)$")});
  if (kind == "numbers") return one_or_list(one_or_list(number));
  if (kind == "boolean") return {{"type", "boolean"}};
  if (kind == "choice") return {{"enum", parameter.choices()}};
  const Json text{{"type", Json::array({"string", "number"})}};
  return kind == "texts" ? one_or_list(text) : text;
}

Json schema_of(const NodeType& type) {
  const std::unique_ptr<Node> node = type.make();
  Json schema{
      {"description", type.help}, {"additionalProperties", false}, {"required", Json::array()}};
  Json& properties = schema["properties"] = {{"type", true}};
  for (const Input* input : node->declared.inputs) {
    (properties[input->name] = one_or_list({{"type", "string"}}))["description"] = input->help;
    if (!input->options.optional) schema["required"].push_back(input->name);
  }
  for (const Parameter* parameter : node->declared.parameters) {
    (properties[parameter->name()] =
         any_of({own_schema(*parameter), matching("^\\$")}))["description"] = parameter->help();
    if (parameter->rules().required) schema["required"].push_back(parameter->name());
  }
  return schema;
}

/// A graph with `by_rate` takes the keys of any of its variants.
void add_keys_of(const std::string& library_graph, Json& schema) {
  const Description graph = Description::from_text(catalog().library.at(library_graph));
  for (const Description::Variant& variant : graph.by_rate) add_keys_of(variant.type.text, schema);
  schema["description"] = graph.summary;
  if (!graph.by_rate.empty()) return;
  schema["required"] = Json::array();
  for (const Value& input : graph.inputs) {
    schema["properties"][input.text] = one_or_list({{"type", "string"}});
    schema["required"].push_back(input.text);
  }
  for (const Value& param : graph.params.items) schema["properties"][param.key] = true;
  for (const Value& inner : graph.nodes.items) {
    schema["patternProperties"]["^" + inner.key + "\\."] = true;
  }
}

Json schema_of(const std::string& name) {
  if (catalog().types.contains(name)) return schema_of(catalog().types.at(name));
  Json schema{{"additionalProperties", false}, {"properties", {{"type", true}}}};
  add_keys_of(name, schema);
  return schema;
}

void schema(const Arguments& /*arguments*/) {
  Json node{{"type", "object"}, {"required", Json::array({"type"})}};
  node["properties"]["type"] = any_of({{{"enum", catalog().names()}}, matching("[/.]|^\\$")});
  for (const std::string& name : catalog().names()) {
    Json rule;
    rule["if"]["properties"]["type"]["const"] = name;
    rule["then"] = schema_of(name);
    node["allOf"].push_back(rule);
  }
  const Json variant{{"type", "object"},
                     {"additionalProperties", false},
                     {"required", Json::array({"type"})},
                     {"properties", {{"type", {{"type", "string"}}}, {"from", true}}}};
  Json graph{{"$schema", "http://json-schema.org/draft-07/schema#"},
             {"title", "foreflow graph"},
             {"type", "object"},
             {"additionalProperties", false}};
  graph["properties"] = {
      {"description", {{"type", "string"}}},
      {"params", {{"type", "object"}}},
      {"inputs", one_or_list({{"type", "string"}})},
      {"outputs",
       {{"type", "object"}, {"additionalProperties", one_or_list({{"type", "string"}})}}},
      {"per_channel", {{"type", "boolean"}}},
      {"by_rate", {{"type", "array"}, {"items", variant}}},
      {"nodes", {{"type", "object"}, {"additionalProperties", node}}}};
  print(dump(graph, 2) + "\n");
}

const Command schema_command{"schema",
                             Section::reference,
                             schema,
                             "Print a JSON Schema of graph files, for editors",
                             "foreflow schema > foreflow.schema.json",
                             [](Options& /*o*/, Arguments& /*a*/) {}};

}  // namespace
}  // namespace foreflow::cli
