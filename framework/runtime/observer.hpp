#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

/// Looks on at the streams of a session, and changes nothing.
class Observer {
 public:
  Observer() = default;
  Observer(const Observer&) = delete;
  Observer& operator=(const Observer&) = delete;
  virtual ~Observer() = default;

  /// The session has a new graph, which is at rest.
  virtual void adopt(const Graph& graph, Environment& environment) = 0;
  /// The ports of a unit's nodes hold a block. Called on the thread that runs the unit.
  virtual void see(std::size_t unit, std::size_t first_frame, std::size_t frames) = 0;
};

}  // namespace foreflow
