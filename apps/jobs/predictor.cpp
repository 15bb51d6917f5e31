#include "apps/jobs/predictor.hpp"

#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/graph/yaml.hpp"

namespace foreflow::jobs {
namespace {

namespace fs = std::filesystem;

std::string text_of(const Value& node, std::string_view key) {
  const Value* value = node.find(key);
  return value ? value->text : "";
}

Role role_of(const Value& node) {
  const auto type = catalog().types.find(text_of(node, "type"));
  return type == catalog().types.end() ? Role::filter : type->second.make()->role();
}

/// Makes the source an input, and what the first `metrics` scores against it the output.
Description without_ends(Description graph) {
  for (const Value& node : graph.nodes.items) {
    if (role_of(node) == Role::source) graph.inputs.emplace_back(node.key, node.key_where);
  }
  const auto score = std::ranges::find_if(graph.nodes.items, [&](const Value& node) {
    return graph.inputs.size() == 1 && text_of(node, "type") == "metrics" &&
           text_of(node, "target") == graph.inputs.front().text && node.find("prediction");
  });
  if (score == graph.nodes.items.end()) {
    refuse(
        graph.where,
        "to serve as a predictor, a graph needs 'inputs' and 'outputs', or else one source and a "
        "'metrics' node that has it as its 'target'");
  }
  graph.output("out", *score->find("prediction"));
  std::erase_if(graph.nodes.items, [](const Value& node) { return role_of(node) != Role::filter; });
  for (Value& param : graph.params.items) {  // such as the path of the source
    if (param.kind == Value::Kind::empty) param.kind = Value::Kind::scalar;
  }
  graph.per_channel = true;
  return graph;
}

/// Refuses a type that could not stand between a signal and its score.
void require_predictor(const std::string& type) {
  std::vector<std::string> inputs;
  bool has_out = true;
  if (const auto node = catalog().types.find(type); node != catalog().types.end()) {
    const std::unique_ptr<Node> made = node->second.make();
    for (const Input* port : made->declared.inputs) inputs.push_back(port->name);
    has_out = made->role() == Role::filter;
  } else if (const auto graph = library_graph(type); graph && graph->by_rate.empty()) {
    for (const Value& port : graph->inputs) inputs.push_back(port.text);
  } else {
    return;
  }
  if (has_out && std::ranges::count(inputs, "in") == 1) return;
  refuse({},
         "{} is not a predictor, which has an input 'in' and an output 'out'{}; use it in a graph",
         quote(type), inputs.empty() || !has_out ? "" : ": its inputs are " + list_of(inputs));
}

/// Splits at commas that are not inside a list.
std::vector<std::string> assignments_in(const std::string& text) {
  std::vector<std::string> assignments(1);
  int depth = 0;
  for (const char c : text) {
    depth += static_cast<int>(c == '[') - static_cast<int>(c == ']');
    if (c == ',' && depth == 0) {
      assignments.emplace_back();
    } else {
      assignments.back() += c;
    }
  }
  return assignments;
}

}  // namespace

std::optional<Description> library_graph(const std::string& type) {
  const auto found = catalog().library.find(type);
  if (found == catalog().library.end()) return std::nullopt;
  return Description::from_text(found->second);
}

std::string find_graph(const std::string& path) {
  std::error_code ignored;
  if (fs::exists(path, ignored)) return path;
  const fs::path shipped =
      fs::read_symlink("/proc/self/exe", ignored).parent_path().parent_path() / "share/foreflow";
  for (const fs::path& candidate :
       {shipped / "graphs" / path, shipped / "graphs" / (path + ".yaml"), shipped / path}) {
    if (fs::is_regular_file(candidate, ignored)) return candidate;
  }
  return path;
}

Predictor::Predictor(const std::string& text) {
  const std::size_t colon = text.rfind(':', text.find('='));
  std::error_code ignored;
  const bool has_settings =
      colon != std::string::npos && text.contains('=') && !fs::exists(text, ignored);
  const std::string name = has_settings ? text.substr(0, colon) : text;
  if (names_a_file(name)) {
    *this = Predictor(Description::from_file(find_graph(name)), fs::path(name).stem());
  } else {
    require_predictor(name);
    label_ = name;
    node_.set("type", {name, {"--with"}});
    definition_ = library_graph(name).value_or(Description());
  }
  if (!has_settings) return;
  label_ += text.substr(colon);
  for (const std::string& assignment : assignments_in(text.substr(colon + 1))) {
    const Override setting = Override::parse(assignment);
    set(setting.name, setting.value);
  }
}

Predictor::Predictor(const Description& graph, std::string label)
    : label_(std::move(label)),
      graph_(graph.is_subgraph() ? graph : without_ends(graph)),
      definition_(*graph_) {
  if (graph_->by_rate.empty() && (graph_->inputs.size() != 1 || !graph_->outputs.find("out"))) {
    refuse(graph.where,
           "a predictor needs exactly one entry in 'inputs', and 'out' among its 'outputs'");
  }
}

Predictor Predictor::of(const std::string& name, const std::string& yaml) {
  return yaml.empty() ? Predictor(name) : Predictor(Description::from_text(yaml, name), name);
}

Predictor Predictor::called(std::string label) const {
  Predictor renamed = *this;
  renamed.label_ = std::move(label);
  return renamed;
}

bool Predictor::is_forecaster() const {
  return has_output("lower") && has_output("upper") && definition_.params.find("ahead");
}

void Predictor::require_one_step() const {
  if (is_forecaster()) refuse({}, "{} is a forecaster; say how far with --ahead", quote(label_));
}

void Predictor::set_if_open(const std::string& name, const Value& value) {
  if (definition_.params.find(name) && !node_.find(name)) set(name, value);
}

void Predictor::set(const std::string& name, const Value& value) {
  std::string key = name;
  std::ranges::replace(key, '/', '.');
  node_.set(key, value);
}

void Predictor::add_to(Description& job, LoadOptions& options, const std::string& name,
                       const std::string& input) const {
  Value& node = job.nodes.set(name, node_);
  node.set(graph_ && !graph_->inputs.empty() ? graph_->inputs.front().text : "in", input);
  if (!graph_) return;
  const std::string type = "graph of " + name;
  node.set("type", type);
  options.subgraphs[type] = *graph_;
  options.files.push_back({graph_->where.file, Path::Use::read, "the predictor"});
}

Description Predictor::hosted(LoadOptions& options) const {
  Description whole;
  add_to(whole.input("in").output("out", "predictor"), options, "predictor", "in");
  if (!is_forecaster()) return whole;
  whole.output("lower", "predictor.lower").output("upper", "predictor.upper");
  for (const Value& port : definition_.outputs.items) {
    if (!whole.outputs.find(port.key)) whole.output(port.key, "predictor." + port.key);
  }
  return whole;
}

std::string Predictor::yaml() const {
  LoadOptions unused;
  if (!graph_ && !is_forecaster()) return to_yaml(hosted(unused).document());
  Description graph = definition_;
  for (Value& node : graph.nodes.items) {
    // The new file may lie elsewhere.
    const Value* type = node.find("type");
    if (type && names_a_file(type->text)) {
      node.set("type", fs::absolute(input_path(*type)).string());
    }
    for (const Value& setting : node_.items) {
      if (setting.key.starts_with(node.key + ".")) {
        node.set(setting.key.substr(node.key.size() + 1), setting);
      }
    }
  }
  for (const Value& setting : node_.items) {
    if (graph.params.find(setting.key)) graph.params.set(setting.key, setting);
  }
  return to_yaml(graph.document());
}

}  // namespace foreflow::jobs
