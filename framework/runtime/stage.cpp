#include "framework/runtime/stage.hpp"

#include <algorithm>

#include "framework/runtime/work_clock.hpp"

namespace foreflow {

Stage::Stage(const Graph& graph, std::size_t first_unit, std::size_t end_unit, bool timed,
             Faults& faults, Observer* observer)
    : graph_(graph), faults_(faults), damage_(graph, faults), timed_(timed), observer_(observer) {
  for (std::size_t u = first_unit; u < end_unit; ++u) {
    const Unit& unit = graph.units[u];
    if (graph.vertices[unit.vertices.front()].node->role() == Role::source) {
      sources_.push_back(u);
      continue;
    }
    if (unit.schedule.empty()) {
      for (const std::size_t v : unit.vertices)
        tasks_.push_back({graph.vertices[v].node.get(), {}, u});
      continue;
    }
    Task& task = tasks_.emplace_back(Task{nullptr, {}, u});
    for (const Unit::Action& action : unit.schedule) {
      Node* member = graph.vertices[action.vertex].node.get();
      if (const Node::Step step = member->step(action.phase)) task.loop.push_back({step, member});
    }
  }
}

inline void Stage::run(const Task& task, std::size_t first_frame, std::size_t frames) {
  Node* current = task.node;
  std::size_t n = 0;
  try {
    if (current) return current->run(frames);
    for (const std::span<const Call> loop = task.loop; n < frames; ++n) {
      for (const Call& call : loop) call.step(*(current = call.node), n);
    }
  } catch (...) {
    const Fault fault = Fault::current(*current, first_frame, n);
    leave_missing(task, fault.frame - first_frame, frames);
    faults_.add(fault);
    damage_.update();
  }
}

inline void Stage::run(const Task& task, const Batch& batch) {
  const std::size_t frames = batch.frames_for(task.unit);
  if (damage_.any()) [[unlikely]] {
    run_damaged(task, batch.first_frame, frames);
  } else if (frames > 0) {
    run(task, batch.first_frame, frames);
  }
}

void Stage::run(const Batch& batch) {
  damage_.update();
  if (timed_) return run_timed(batch);
  for (const Task& task : tasks_) run(task, batch);
}

void Stage::run_timed(const Batch& batch) {
  WorkClock clock;
  const auto show = [&](std::size_t unit) {
    if (!observer_) return;
    observer_->see(unit, batch.first_frame, batch.frames_for(unit));
    clock.lap();
  };
  std::ranges::for_each(sources_, show);
  for (Task& task : tasks_) {
    run(task, batch);
    task.spent += clock.lap();
    // A gang has a task for each member, and is shown once all have run.
    if (&task == &tasks_.back() || (&task)[1].unit != task.unit) show(task.unit);
  }
}

void Stage::run_damaged(const Task& task, std::size_t first_frame, std::size_t frames) {
  const std::size_t halt = std::min(damage_.halt_of(task.unit), damage_.end());
  const std::size_t sound = std::min(frames, halt - std::min(halt, first_frame));
  leave_missing(task, sound, frames);
  if (sound > 0) run(task, first_frame, sound);
}

void Stage::leave_missing(const Task& task, std::size_t begin, std::size_t end) const {
  for (const std::size_t v : graph_.units[task.unit].vertices) {
    for (const Output* output : graph_.vertices[v].node->declared.outputs) {
      if (!output->wanted() || begin >= end) continue;
      std::fill_n((*output)[begin].data(), (end - begin) * output->width, missing);
    }
  }
}

void Stage::add_times(std::vector<double>& seconds) const {
  for (const Task& task : tasks_) {
    const std::vector<std::size_t>& members = graph_.units[task.unit].vertices;
    double estimate = 0;
    for (const std::size_t v : members) estimate += graph_.vertices[v].node->demand().nanoseconds;
    for (const std::size_t v : members) {
      seconds[v] += std::chrono::duration<double>(task.spent).count() *
                    graph_.vertices[v].node->demand().nanoseconds / estimate;
    }
  }
}

}  // namespace foreflow
