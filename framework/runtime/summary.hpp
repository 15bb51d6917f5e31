#pragma once

#include <map>
#include <string>
#include <vector>

#include "framework/node/node.hpp"

namespace foreflow {

/// What a run has done so far.
struct Summary {
  struct Entry {
    std::string name;
    std::string type;
    std::string placement;
    double seconds = 0;  ///< at work, if the run is timed
    Report report;
    std::string error{};  ///< why the node failed, if it did
  };

  std::size_t frames = 0;
  std::size_t dropped_frames = 0;
  double rate = 0;
  double seconds = 0;
  std::size_t timed_frames = 0;  ///< those since the last reload, to which the nodes' times refer
  std::vector<Entry> nodes;
  /// Seconds that each stage's thread waited for frames or for room, if the run is timed.
  std::vector<double> waits;
  /// From a live source's callback until the last sink had the block. Empty for other sources.
  std::map<std::string, double> latency;
  std::vector<std::string> warnings;
  /// What has gone wrong, in order.
  std::vector<std::string> errors;

  /// Adds what `node` reports.
  Entry& add(const std::string& name, const std::string& type, Node& node, Report::Detail detail);

  /// Adds a failure, which may be that of a node that has been added.
  void add_error(const Node* node, const std::string& message);
  /// The share of one core that the graph needs to keep up with its rate, if the run is timed.
  [[nodiscard]] double load() const;

  /// The JSON that `--summary` writes.
  [[nodiscard]] std::string json() const;
};

}  // namespace foreflow
