#include "framework/runtime/pipeline.hpp"

#include <numeric>

#include "framework/base/flush_to_zero.hpp"
#include "framework/runtime/work_clock.hpp"

namespace foreflow {
namespace {

/// Adds its lifetime to a total, if asked to.
class Stopwatch {
 public:
  Stopwatch(bool running, Clock::duration& total) : total_(running ? &total : nullptr) {
    if (total_) start_ = Clock::now();
  }
  Stopwatch(const Stopwatch&) = delete;
  Stopwatch& operator=(const Stopwatch&) = delete;
  ~Stopwatch() {
    if (total_) *total_ += Clock::now() - start_;
  }

 private:
  Clock::duration* total_;
  Clock::time_point start_;
};

double seconds(Clock::duration time) {
  return std::chrono::duration<double>(time).count();
}

}  // namespace

Pipeline::Pipeline(const Graph& graph, const Plan& plan, const Environment& environment,
                   Faults& faults, bool timed, std::size_t first_frame, Observer* observer)
    : graph_(graph),
      damage_(graph, faults),
      block_(plan.block),
      insist_(plan.insist),
      timed_(timed),
      waits_for_input_(graph.is_irreplaceable()),
      intake_(graph, environment, faults, first_frame),
      batches_(plan.stage_ends.size() == 1 ? 1 : slots_in_flight),
      buffers_(graph, plan, batches_.size()),
      idle_slots_(batches_.size()) {
  std::ranges::iota(idle_slots_, 0);
  for (Batch& batch : batches_) batch.frames_of.reserve(graph.units.size());
  std::size_t first_unit = 0;
  for (const std::size_t end : plan.stage_ends) {
    stations_.emplace_back(
        Stage(graph, std::exchange(first_unit, end), end, timed, faults, observer),
        plan.stage_ends.size());
  }
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    graph.vertices[v].node->use_threads(plan.threads_of[v], plan.insist);
    graph.vertices[v].node->disband();
  }
  for (const Unit& unit : graph.units) {
    if (!unit.is_gang()) continue;
    std::vector<Node*> twins;
    twins.reserve(unit.vertices.size());
    for (const std::size_t v : unit.vertices) twins.push_back(graph.vertices[v].node.get());
    twins.front()->form_gang(twins);
  }
}

Pipeline::~Pipeline() {
  closing_ = true;
  for (Station& station : stations_) station.bell.ring();
  for (std::thread& thread : threads_) thread.join();
}

std::size_t Pipeline::advance(std::size_t most) {
  most = std::min(most, block_);
  if (stations_.size() == 1) return advance_alone(most);
  if (insist_) return advance_together(most);
  const Clock::time_point start = Clock::now();
  const std::size_t frames = pacer_.parallel() ? advance_together(most) : advance_alone(most);
  pacer_.record(frames, Clock::now() - start);
  if (!pacer_.parallel()) drain();
  return frames;
}

std::size_t Pipeline::read(std::size_t slot, std::size_t most) {
  // Time in a source that waits for its frames is not work.
  const Stopwatch waiting(timed_ && waits_for_input_, stations_.front().waited);
  std::optional<WorkClock> working;
  if (timed_ && !waits_for_input_) working.emplace();
  buffers_.bind(0, slot);
  intake_.read(most, batches_[slot]);
  if (working) reading_ += working->lap();
  return batches_[slot].frames;
}

std::size_t Pipeline::advance_alone(std::size_t most) {
  const std::size_t frames = read(0, most);
  for (std::size_t s = 0; s < stations_.size() && frames > 0; ++s) run_stage(s, 0);
  return frames;
}

std::size_t Pipeline::advance_together(std::size_t most) {
  while (threads_.size() + 1 < stations_.size()) {
    threads_.emplace_back(&Pipeline::serve, this, threads_.size() + 1);
  }
  if (idle_slots_.empty()) take_back_slot();
  const std::size_t slot = idle_slots_.back();
  const std::size_t frames = read(slot, most);
  if (frames == 0) return 0;
  run_stage(0, slot);
  idle_slots_.pop_back();
  pass_on(0, slot);
  return frames;
}

void Pipeline::run_stage(std::size_t index, std::size_t slot) {
  const Batch& batch = batches_[slot];
  buffers_.bind(index, slot);
  stations_[index].stage.run(batch);
  if (batch.arrival && index + 1 == stations_.size()) latencies_.add(Clock::now() - *batch.arrival);
}

void Pipeline::serve(std::size_t index) {
  const FlushToZero flush_to_zero;
  Station& station = stations_[index];
  while (true) {
    Clock::duration waited{};
    {
      const Stopwatch stopwatch(timed_, waited);
      station.bell.wait_until([&] { return station.inbox.read_available() > 0 || closing_; });
    }
    std::size_t slot = 0;
    if (closing_ || !station.inbox.pop(slot)) return;
    station.waited += waited;
    run_stage(index, slot);
    pass_on(index, slot);
  }
}

void Pipeline::pass_on(std::size_t from, std::size_t slot) {
  Station& next = stations_[(from + 1) % stations_.size()];
  next.inbox.push(slot);
  next.bell.ring();
}

void Pipeline::take_back_slot() {
  Station& home = stations_.front();
  const Stopwatch stopwatch(timed_, home.waited);
  home.bell.wait_until([&] { return home.inbox.read_available() > 0; });
  home.inbox.consume_all([&](std::size_t slot) { idle_slots_.push_back(slot); });
}

void Pipeline::drain() {
  while (idle_slots_.size() < batches_.size()) take_back_slot();
}

Pipeline::Times Pipeline::times() const {
  Times times{std::vector<double>(graph_.vertices.size()), {}, latencies_.figures()};
  for (const Station& station : stations_) {
    station.stage.add_times(times.vertices);
    times.waits.push_back(seconds(station.waited));
  }
  const std::vector<Source*> sources = graph_.sources();
  for (std::size_t u = 0; u < sources.size(); ++u) {
    times.vertices[graph_.units[u].vertices.front()] =
        seconds(reading_) / static_cast<double>(sources.size());
  }
  return times;
}

}  // namespace foreflow
