#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "framework/node/catalog.hpp"

namespace foreflow {

/// One output of one vertex.
struct Wire {
  std::size_t vertex = 0;
  std::size_t output = 0;
  auto operator<=>(const Wire&) const = default;
};

struct Vertex {
  std::shared_ptr<Node> node;
  /// Empty for the nodes that the engine adds to join and split channels.
  std::string type;
  /// For each declared input, the stream of each part.
  std::vector<std::vector<Wire>> wires{};
  /// Taken over, already open or already trained, from the graph that this one replaces.
  bool inherited = false;

  [[nodiscard]] const std::string& name() const { return node->context.name; }
  [[nodiscard]] const Location& where() const { return node->context.where; }
  [[nodiscard]] bool is_internal() const { return type.empty(); }
};

/// What is scheduled as one: a single vertex, all those of a feedback loop, or a gang (gangs.hpp).
struct Unit {
  struct Action {
    std::size_t vertex;
    Phase phase;
  };
  [[nodiscard]] bool is_gang() const { return vertices.size() > 1 && schedule.empty(); }

  std::vector<std::size_t> vertices;
  /// For a loop, what happens within each frame. Empty otherwise.
  std::vector<Action> schedule;
};

/// A file that a run reads or writes.
struct FileUse {
  std::string path;
  Path::Use use;
  std::string user;
  Location where{};
};

/// What must be equal for a node to take over another's state.
using Identity = std::map<std::string, std::string>;

Identity identity_of(const Vertex& vertex);

/// A graph with its subgraphs expanded. `load_graph` returns it checked and prepared.
struct Graph {
  [[nodiscard]] Output& output(const Wire& wire) const {
    return *vertices[wire.vertex].node->declared.outputs[wire.output];
  }
  /// "node" or "node.port".
  [[nodiscard]] std::string name_of(const Wire& wire) const;
  /// What `wires` stand for without the engine's joins and picks, in order.
  [[nodiscard]] std::vector<Wire> visible(const std::vector<Wire>& wires) const;
  /// Refuses a name that no vertex has.
  [[nodiscard]] const Vertex& vertex(std::string_view name) const;
  [[nodiscard]] std::vector<Source*> sources() const;
  /// Whether some source keeps its own time.
  [[nodiscard]] bool is_live() const;
  /// Whether some source's frames cannot be read again.
  [[nodiscard]] bool is_irreplaceable() const;

  std::vector<Vertex> vertices;
  /// Sources first, and every unit after those that feed it.
  std::vector<Unit> units;
  double rate = 0;
  /// A subgraph loaded by itself, whose ports a program has to serve.
  bool is_hosted = false;
  std::vector<FileUse> files;
  /// The graph's own file and those of its subgraphs.
  std::vector<std::string> graph_files;
  Library library_used;
};

}  // namespace foreflow
