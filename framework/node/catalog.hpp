#pragma once

#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "framework/base/version.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

struct NodeType {
  std::string name;
  std::string group;
  std::string help;
  std::unique_ptr<Node> (*make)();
};

/// The YAML of subgraphs that serve as node types, by name.
using Library = std::map<std::string, std::string, std::less<>>;

/// Everything that a graph can name as a `type`. Fill it before loading graphs.
struct Catalog {
  std::map<std::string, NodeType, std::less<>> types;
  Library library;

  [[nodiscard]] std::vector<std::string> names() const;
};

Catalog& catalog();

/// Adds the node types that a shared object registers. Refuses one built for another version.
void load_plugin(const std::string& path);

/// Keeps this signature in every release, so that a plugin's version can always be read.
void register_node(const char* built_for, const char* name, const char* group, const char* help,
                   std::unique_ptr<Node> (*make)()) noexcept;

/// A constant of this type, in the node's file, is all that it takes to add `T` to the catalog.
template <class T>
struct Registration {
  Registration(const char* name, const char* group, const char* help) noexcept {
    register_node(version, name, group, help,
                  []() -> std::unique_ptr<Node> { return std::make_unique<T>(); });
  }
};

}  // namespace foreflow
