#include "framework/graph/scope.hpp"

#include <algorithm>
#include <ranges>

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"

namespace foreflow {
namespace {

template <class Map>
std::vector<std::string> keys_of(const Map& map) {
  return {std::from_range, std::views::keys(map)};
}

class Resolver {
 public:
  explicit Resolver(const Graph& graph) : graph_(graph) {}

  void follow(const Reference& reference, std::size_t depth) {
    const std::vector<Value> names = reference.names.as_list();
    if (names.empty()) refuse(reference.names.where, "this list is empty; name a node in it");
    for (const Value& name : names) follow(*reference.scope, name, depth);
  }

  std::vector<Wire> wires;

 private:
  void follow(const Scope& scope, const Value& written, std::size_t depth) {
    const std::string& text = written.scalar(written.key.empty() ? "an input" : written.key);
    if (depth > limits::nodes / 10 || ++steps_ > limits::wires) {
      refuse(written.where, "{} leads round in a circle, or to too many streams", quote(text));
    }
    const std::size_t dot = text.find('.');
    const std::string name = text.substr(0, dot);
    const std::string port = dot == std::string::npos ? "out" : text.substr(dot + 1);
    const auto found = scope.members.find(name);
    if (found == scope.members.end()) {
      refuse(written.where, "no node is named {}; {}", quote(name),
             suggest(name, keys_of(scope.members)));
    }
    const Scope::Member& member = found->second;
    std::vector<std::string> ports = keys_of(member.ports);
    if (member.vertex) {
      for (const Output* output : graph_.vertices[*member.vertex].node->declared.outputs) {
        ports.push_back(output->name);
      }
    }
    const auto place = std::ranges::find(ports, port);
    if (place == ports.end()) {
      refuse(written.where, "{} has no output {}; {}", quote(name), quote(port),
             suggest(port, ports));
    }
    if (member.vertex) {
      wires.push_back({*member.vertex, static_cast<std::size_t>(place - ports.begin())});
    } else {
      for (const Reference& further : member.ports.at(port)) follow(further, depth + 1);
    }
  }

  const Graph& graph_;
  std::size_t steps_ = 0;
};

}  // namespace

Scope::Member& Scope::add(const std::string& name, const Location& where) {
  constexpr std::size_t longest_name = 200;
  if (name.empty() || name.size() > longest_name ||
      name.find_first_of("./$[") != std::string::npos) {
    refuse(where, "{} cannot be a name; use 1 to {} characters other than . / $ and [", quote(name),
           longest_name);
  }
  const auto [entry, fresh] = members.try_emplace(name);
  if (!fresh) refuse(where, "the name {} is taken by an input; rename one", quote(name));
  return entry->second;
}

std::vector<Wire> resolve(const Reference& reference, const Graph& graph) {
  Resolver resolver(graph);
  resolver.follow(reference, 0);
  return std::move(resolver.wires);
}

}  // namespace foreflow
