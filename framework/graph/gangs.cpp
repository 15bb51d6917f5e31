#include "framework/graph/gangs.hpp"

namespace foreflow {
namespace {

// The lanes of the widest vector, and the half of that from which they pay.
constexpr std::size_t most_members = 8;
constexpr std::size_t least_members = 4;

/// "outer[1]/inner" becomes "outer/inner".
std::string without_channels(std::string name) {
  for (std::size_t open = 0; (open = name.find('[', open)) != std::string::npos;) {
    name.erase(open, name.find(']', open) + 1 - open);
  }
  return name;
}

}  // namespace

std::vector<std::vector<std::size_t>> find_gangs(const Graph& graph) {
  std::vector<bool> in_loop(graph.vertices.size());
  for (const Unit& unit : graph.units) {
    for (const Unit::Action& action : unit.schedule) in_loop[action.vertex] = true;
  }
  std::vector<std::vector<std::size_t>> gangs;
  std::map<std::string, std::size_t> filling;
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    if (in_loop[v] || !graph.vertices[v].node->suits_gang()) continue;
    const auto [found, is_first] = filling.try_emplace(without_channels(graph.vertices[v].name()));
    if (is_first || gangs[found->second].size() == most_members) {
      found->second = gangs.size();
      gangs.emplace_back();
    }
    gangs[found->second].push_back(v);
  }
  std::erase_if(gangs, [](const auto& gang) { return gang.size() < least_members; });
  return gangs;
}

}  // namespace foreflow
