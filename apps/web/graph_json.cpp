#include "apps/web/graph_json.hpp"

#include "apps/web/packed.hpp"
#include "framework/graph/draw.hpp"

namespace foreflow::web {
namespace {

/// A list of weights may be very long.
std::string value_of(const Parameter& parameter) {
  constexpr std::size_t longest = 300;
  return fmt::format("{:.{}}{}", parameter.canonical(), longest,
                     parameter.canonical().size() > longest ? "…" : "");
}

Json settings_of(const Node& node, const Steering& steering) {
  Json settings = Json::array();
  for (const Parameter* parameter : node.declared.parameters) {
    if (parameter->canonical().empty()) continue;
    Json& setting =
        settings.emplace_back(Json{{"name", parameter->name()}, {"value", value_of(*parameter)}});
    if (!parameter->rules().live) continue;
    setting["live"] =
        parameter->rules().meaning.kind == Meaning::Kind::freeze ? "freeze" : parameter->kind();
    const Steering::Key key(node.context.name, parameter->name());
    if (steering.changes().contains(key)) setting["original"] = steering.changes().at(key).original;
    if (steering.remarks().contains(key)) setting["remark"] = steering.remarks().at(key);
  }
  return settings;
}

/// What all nodes of its type have in common.
Json help_of(const Vertex& vertex) {
  const auto type = catalog().types.find(vertex.type);
  Json help{{"help", type == catalog().types.end() ? "" : type->second.help},
            {"settings", Json::object()}};
  for (const Parameter* parameter : vertex.node->declared.parameters) {
    if (parameter->rules().live) help["settings"][parameter->name()] = parameter->help();
  }
  return help;
}

}  // namespace

Json graph_json(const Session& session, const Summary& summary, std::size_t weight_bytes,
                const std::function<bool(const std::string&)>& inspected) {
  constexpr std::size_t most_weights = 65'536;
  const Graph& graph = session.graph();
  Json nodes = Json::array();
  Json types = Json::object();
  std::vector<std::size_t> places;  // of the vertices among the nodes
  for (const Vertex& vertex : graph.vertices) {
    places.push_back(nodes.size());
    if (vertex.is_internal()) continue;
    const Summary::Entry& entry = summary.nodes[nodes.size()];
    Json& node = nodes.emplace_back(
        Json{{"name", entry.name},
             {"type", entry.type},
             {"outward", vertex.node->faces_outward()},

             {"placement", entry.placement},
             {"nanoseconds", 1e9 * entry.seconds / static_cast<double>(summary.timed_frames)},
             {"settings", settings_of(*vertex.node, session.steering())}});
    if (!entry.error.empty()) node["error"] = entry.error;
    if (!types.contains(entry.type)) types[entry.type] = help_of(vertex);

    const auto weights = entry.report.traces.find("weights");
    if (weights == entry.report.traces.end() || weights->second.size() > most_weights) continue;
    const std::size_t bytes = inspected(entry.name) ? 0 : weights->second.size() * sizeof(float);
    if (bytes > weight_bytes) continue;
    weight_bytes -= bytes;
    node["weights"] = packed(weights->second);
    node["channels"] =
        vertex.node->declared.outputs.empty() ? 1 : vertex.node->declared.outputs.front()->width;
  }
  Json edges = Json::array();
  for (const Edge& edge : visible_edges(graph)) {
    edges.push_back({places[edge.from.vertex], graph.output(edge.from).name, places[edge.to],
                     edge.input->name, edge.input->options.phase == Phase::second});
  }
  return {{"nodes", std::move(nodes)}, {"edges", std::move(edges)}, {"types", std::move(types)}};
}

std::vector<std::string> source_lines(const Graph& graph) {
  std::vector<std::string> lines;
  for (const Vertex& vertex : graph.vertices) {
    if (vertex.node->role() != Role::source) continue;
    std::string& line = lines.emplace_back(fmt::format("{}: {}", vertex.name(), vertex.type));
    for (const Parameter* parameter : vertex.node->declared.parameters) {
      if (parameter->given() && !parameter->canonical().empty())
        line += fmt::format(", {} {}", parameter->name(), value_of(*parameter));
    }
  }
  return lines;
}

}  // namespace foreflow::web
