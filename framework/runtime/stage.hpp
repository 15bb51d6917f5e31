#pragma once

#include "framework/runtime/damage.hpp"
#include "framework/runtime/intake.hpp"
#include "framework/runtime/observer.hpp"

namespace foreflow {

/// Runs a range of a graph's units on one block after another.
class Stage {
 public:
  /// An `observer` sees the units only if they are `timed`.
  Stage(const Graph& graph, std::size_t first_unit, std::size_t end_unit, bool timed,
        Faults& faults, Observer* observer);

  /// What a node throws becomes one of the `faults`.
  void run(const Batch& batch);
  /// Adds the time spent to each vertex's entry. A loop's is shared out by estimated cost.
  void add_times(std::vector<double>& seconds) const;

 private:
  struct Call {
    Node::Step step;
    Node* node;
  };
  struct Task {
    Node* node;  ///< null for a loop
    std::vector<Call> loop;
    std::size_t unit;
    Clock::duration spent{};
  };

  void run_timed(const Batch& batch);
  void run(const Task& task, const Batch& batch);
  void run(const Task& task, std::size_t first_frame, std::size_t frames);
  void run_damaged(const Task& task, std::size_t first_frame, std::size_t frames);
  void leave_missing(const Task& task, std::size_t begin, std::size_t end) const;

  const Graph& graph_;
  Faults& faults_;
  Damage damage_;
  std::vector<Task> tasks_;
  std::vector<std::size_t> sources_;  ///< units
  bool timed_;
  Observer* observer_;
};

}  // namespace foreflow
