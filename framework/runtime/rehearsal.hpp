#pragma once

#include "framework/runtime/control.hpp"
#include "framework/runtime/intake.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow {

/// While one exists, frames leave no trace in a graph: nothing learns, only what feeds one sink
/// runs, and afterwards all is as it was.
class Rehearsal {
 public:
  Rehearsal(const Graph& graph, const Node& sink, Faults& faults, Intake& intake);
  Rehearsal(const Rehearsal&) = delete;
  Rehearsal& operator=(const Rehearsal&) = delete;
  ~Rehearsal();

 private:
  void freeze(bool frozen);

  const Graph& graph_;
  Faults& faults_;
  Intake& intake_;
  Snapshot before_;
  std::size_t clock_;
  std::vector<LiveParameter> thawed_;
};

}  // namespace foreflow
