#include <algorithm>

#include "tests/fuzz/target.hpp"

void fuzz(const std::string& bytes) {
  using namespace foreflow;
  // Nothing here may touch files, devices or sockets: only loading is under test.
  [[maybe_unused]] static const bool confined = [] {
    for (const char* type : {"audio_in", "csv_in", "raw_in", "microphone"}) {
      catalog().types.at(type).make = catalog().types.at("signal").make;
    }
    catalog().types.erase("speaker");
    return true;
  }();
  const Description graph = Description::from_text(bytes, "/nonexistent/graph.yaml");
  const auto names_a_path = [](const Value& node) {
    return node.find("type") && names_a_file(node.find("type")->text);
  };
  if (std::ranges::any_of(graph.nodes.items, names_a_path)) return;
  const Session session(graph, {.rate = 8000}, {.threads = 1});
}
