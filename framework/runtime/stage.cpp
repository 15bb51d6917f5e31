#include "framework/runtime/stage.hpp"

#include "framework/runtime/blame.hpp"

namespace foreflow {

Stage::Stage(const Graph& graph, std::size_t first_unit, std::size_t end_unit, bool timed)
    : graph_(graph), timed_(timed) {
  for (std::size_t u = first_unit; u < end_unit; ++u) {
    const Unit& unit = graph.units[u];
    Node* node = graph.vertices[unit.vertices.front()].node.get();
    if (node->role() == Role::source) continue;
    Task& task = tasks_.emplace_back(Task{unit.schedule.empty() ? node : nullptr, {}, u});
    for (const Unit::Action& action : unit.schedule) {
      Node* member = graph.vertices[action.vertex].node.get();
      if (const Node::Step step = member->step(action.phase)) task.loop.push_back({step, member});
    }
  }
}

void Stage::run(const Batch& batch) {
  Node* current = nullptr;
  Clock::time_point last = timed_ ? Clock::now() : Clock::time_point();
  try {
    for (Task& task : tasks_) {
      const std::size_t frames =
          batch.frames_of.empty() ? batch.frames : batch.frames_of[task.unit];
      if (frames == 0) continue;
      if (task.node) {
        (current = task.node)->run(frames);
      } else {
        const std::span<const Call> loop = task.loop;
        for (std::size_t n = 0; n < frames; ++n) {
          for (const Call& call : loop) call.step(*(current = call.node), n);
        }
      }
      if (timed_) {
        const Clock::time_point before = std::exchange(last, Clock::now());
        task.spent += last - before;
      }
    }
  } catch (...) {
    if (!current) throw;
    rethrow_from(*current, batch.first_frame);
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
