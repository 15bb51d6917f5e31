#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// All that a graph's filters have learned and remember. docs/state.md gives the stored form.
struct Snapshot {
  static constexpr std::uint64_t latest_format = 2;

  using Fields = std::map<std::string, std::vector<double>>;
  struct Entry {
    Identity identity;
    Fields fields;
  };

  /// What `state` transfers.
  static Fields fields_of(const std::function<void(Archive&)>& state);
  /// The other way. Refuses fields that `state` asks for in vain.
  static void play(const Fields& fields, const std::function<void(Archive&)>& state);

  /// The nodes must be at rest.
  static Snapshot of(const Graph& graph);
  /// Refuses bytes that are damaged or no snapshot; `name` is for the message.
  static Snapshot decode(std::string_view bytes, const std::string& name);
  static Snapshot from_file(const std::string& path);

  [[nodiscard]] std::string encode() const;
  /// Refuses a graph that this does not fit, and then leaves it as it was.
  void apply_to(const Graph& graph) const;

  /// The library subgraphs in use, which take the place of later releases' when this is loaded.
  Library library;
  std::map<std::string, Entry> nodes;
  /// For `LoadOptions`, so that a table knows how much time has passed.
  std::map<std::string, std::string> bookmarks;
  std::uint64_t format = latest_format;
  std::string origin;
};

}  // namespace foreflow
