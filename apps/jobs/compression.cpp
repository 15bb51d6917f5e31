#include "apps/jobs/compression.hpp"

#include "apps/jobs/predictor.hpp"

namespace foreflow::jobs {
namespace {

std::optional<Description> graph_of(const std::string& name, const std::string& yaml) {
  if (!yaml.empty()) return Description::from_text(yaml, name);
  std::error_code ignored;
  if (names_a_file(name) && std::filesystem::is_regular_file(name, ignored)) {
    return Description::from_file(name);
  }
  return library_graph(name);
}

bool is_whole_model(const Description& graph) {
  return std::ranges::contains(graph.inputs, "reference_error", &Value::text);
}

}  // namespace

lossless::Options compression_with(const std::string& name, const std::string& yaml) {
  if (name == "lossless1") return {};
  const std::size_t colon = yaml.empty() ? name.rfind(':', name.find('=')) : std::string::npos;
  const std::optional<Description> graph = graph_of(name.substr(0, colon), yaml);
  if (graph && is_whole_model(*graph)) {
    if (colon == std::string::npos) return {.predictor = graph};
    refuse({"--with"}, "a whole model takes no settings; write them into a copy of its graph");
  }
  LoadOptions load;
  const Description hosted =
      (graph && !yaml.empty() ? Predictor(*graph, name) : Predictor(name)).hosted(load);
  return {.predictor = hosted, .subgraphs = load.subgraphs};
}

}  // namespace foreflow::jobs
