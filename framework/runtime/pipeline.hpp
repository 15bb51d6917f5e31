#pragma once

#include <boost/lockfree/spsc_queue.hpp>
#include <deque>
#include <thread>

#include "framework/runtime/buffers.hpp"
#include "framework/runtime/latencies.hpp"
#include "framework/runtime/stage.hpp"
#include "framework/threads/doorbell.hpp"
#include "framework/threads/pacer.hpp"

namespace foreflow {

/// Runs a planned graph. The caller's thread reads the sources and runs the first stage. Each other
/// stage has a thread, and a fixed set of slots, each holding one block, goes round the stages.
class Pipeline {
 public:
  struct Times {
    std::vector<double> vertices;  ///< seconds at work
    std::vector<double> waits;     ///< seconds that each stage waited for its queue
    std::map<std::string, double> latency;
  };

  Pipeline(const Graph& graph, const Plan& plan, const Environment& environment, Faults& faults,
           bool timed, std::size_t first_frame = 0, Observer* observer = nullptr);
  Pipeline(const Pipeline&) = delete;
  Pipeline& operator=(const Pipeline&) = delete;
  ~Pipeline();

  /// Sends up to `most` frames, at most one block, on their way. Returns how many.
  std::size_t advance(std::size_t most);
  /// Waits until every frame sent has been through every stage. The nodes are then at rest, and
  /// the caller may touch them.
  void drain();

  [[nodiscard]] Intake& intake() { return intake_; }
  /// Whether no sink has a use for more frames, because a source has ended or a node has failed.
  [[nodiscard]] bool is_done() {
    damage_.update();
    return intake_.exhausted() || intake_.clock() >= damage_.end();
  }
  /// How many frames the longest-lived sink has had. Call when drained.
  [[nodiscard]] std::size_t frames() {
    damage_.update();
    return std::min(intake_.frames(), damage_.end());
  }
  /// Call when drained, if `timed`.
  [[nodiscard]] Times times() const;

 private:
  static constexpr std::size_t slots_in_flight = limits::blocks_in_flight;

  struct Station {
    Station(Stage work, std::size_t threads) : bell(threads), stage(std::move(work)) {}
    Doorbell bell;
    boost::lockfree::spsc_queue<std::size_t, boost::lockfree::capacity<slots_in_flight>> inbox;
    Stage stage;
    Clock::duration waited{};
  };

  std::size_t read(std::size_t slot, std::size_t most);
  std::size_t advance_alone(std::size_t most);
  std::size_t advance_together(std::size_t most);
  void run_stage(std::size_t index, std::size_t slot);
  void serve(std::size_t index);
  void take_back_slot();
  void pass_on(std::size_t from, std::size_t slot);

  const Graph& graph_;
  Damage damage_;
  std::size_t block_;
  bool insist_;
  bool timed_;
  bool waits_for_input_;
  Intake intake_;
  std::vector<Batch> batches_;
  Buffers buffers_;
  std::vector<std::size_t> idle_slots_;
  std::deque<Station> stations_;
  Pacer pacer_;
  Latencies latencies_;
  Clock::duration reading_{};
  std::atomic<bool> closing_ = false;
  std::vector<std::thread> threads_;
};

}  // namespace foreflow
