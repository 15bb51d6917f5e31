#pragma once

#include <chrono>
#include <functional>
#include <mutex>

#include "framework/graph/load.hpp"
#include "framework/runtime/faults.hpp"
#include "framework/runtime/observer.hpp"
#include "framework/runtime/plan.hpp"
#include "framework/runtime/steering.hpp"
#include "framework/runtime/summary.hpp"

namespace foreflow {

class Pipeline;

struct RunOptions {
  std::size_t threads = 0;  ///< 0: as many as help
  std::size_t block = 0;    ///< 0: whatever is fastest
  double duration = 0;      ///< in seconds of signal; 0: until the input ends
  std::size_t frames = 0;   ///< the same in frames
  bool real_time = false;   ///< hold stored input to the pace of its sample rate
  /// While this is set, the run behaves as after `Session::stop`.
  const std::atomic<bool>* cancelled = nullptr;
  bool timed = false;  ///< measure each node's cost
  /// Sees every block. A run that has one is timed.
  std::shared_ptr<Observer> observer{};
  /// Let the rest go on when a filter fails, as they always do on input that cannot be read again.
  bool carry_on = false;
  /// Leaves the drafts of the outputs to the caller, to be committed along with its own.
  std::shared_ptr<Transaction> transaction{};
};

/// One run of a graph that has its own sources and sinks. How it may end, and what then becomes of
/// its files, is in docs/endings.md.
class Session {
 public:
  using Task = std::function<void(Session&)>;

  /// Loads and plans the graph. Touches no output.
  Session(const Description& description, LoadOptions load, const RunOptions& options = {});
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Runs to the end on the calling thread, and flushes every sink. Then throws the first failure,
  /// if there was one. Call it once.
  void run();

  // For any thread.
  /// Makes `run` return once the frames already read have been delivered.
  void stop() { environment_.hurried = environment_.stopping = true; }
  /// Makes `run` fail at once, even if a sink is waiting for its reader.
  void abort() { environment_.failed = environment_.stopping = true; }
  /// Has `run` call `task` between two blocks, while every node is at rest.
  void post(Task task);
  [[nodiscard]] std::size_t frames_read() const { return frames_read_; }
  /// Why each node that has failed, and has not been revived, did so.
  [[nodiscard]] std::vector<std::string> failures() const;
  /// The nodes that have failed, and the rest of any loop that they are in.
  [[nodiscard]] std::vector<Node*> failed_nodes(Role role) const;
  /// Whether a stop is a proper end: the input cannot be read again, or it never runs out.
  [[nodiscard]] bool is_open_ended() const { return open_ended_; }

  // For a task, or for before and after `run`.
  [[nodiscard]] const Graph& graph() const { return *graph_; }
  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const;
  [[nodiscard]] bool is_live() const { return environment_.live; }
  [[nodiscard]] bool is_irreplaceable() const { return environment_.irreplaceable; }
  /// Whether what the run has produced is to be kept, which it may be even after a failure.
  [[nodiscard]] bool results_stand() const { return results_stand_; }
  /// Whether it has had as many frames as its options allow.
  [[nodiscard]] bool is_at_its_limit() const { return frames_read_ >= last_frame_; }
  /// Whether it ended early because a sink's reader left.
  [[nodiscard]] bool was_deserted() const { return deserted_; }
  [[nodiscard]] const Steering& steering() const { return steering_; }
  Summary summary(Report::Detail detail = Report::Detail::figures);
  /// For a task only. Unchanged nodes carry on; after a `Refusal` the old graph does.
  void reload(const Description& description);
  /// For a task only. Lets the filters that have failed start afresh.
  void revive();
  /// For a task only. Sets parameters in such a way that no value can end the run: if a node that
  /// depends on them fails, they are taken back.
  void steer(const std::vector<LiveParameter>& parameters, const Value& value);

 private:
  void adopt(std::unique_ptr<Graph> graph, std::size_t first_frame);
  void refuse_rewrites(const Graph& graph) const;
  void judge(const Fault& fault);
  [[nodiscard]] bool has_other_results() const;
  /// Calls a hook, and makes a fault of what it throws.
  void call(Node& node, void (Node::*hook)());
  void stream();
  /// Undoes what led to the faults that were excused.
  void mend();
  void conclude();
  [[nodiscard]] bool is_endless() const;
  /// Waits until more frames are due, and returns how many may be read.
  std::size_t frames_due();
  void run_tasks();

  LoadOptions load_;
  RunOptions options_;
  Environment environment_;
  Faults faults_{[this](const Fault& fault) { judge(fault); }};
  std::size_t faults_seen_ = 0;  ///< their revision
  Steering steering_;
  std::unique_ptr<Graph> graph_;
  Plan plan_;
  std::unique_ptr<Pipeline> pipeline_;
  std::size_t first_frame_ = 0;  ///< of the present graph
  std::size_t last_frame_ = std::numeric_limits<std::size_t>::max();
  std::atomic<std::size_t> frames_read_ = 0;
  std::vector<std::shared_ptr<Node>> started_;
  std::vector<FileUse> written_;
  std::atomic<bool> open_ended_ = false;
  std::atomic<bool> deserted_ = false;
  bool results_stand_ = false;
  std::vector<Fault> past_faults_;  ///< of nodes that have been revived or removed
  Summary retired_;                 ///< what nodes that were removed or mended had to say
  std::chrono::steady_clock::time_point began_;
  std::optional<std::chrono::steady_clock::time_point> ended_ = began_;

  std::mutex mailbox_mutex_;
  std::vector<Task> mailbox_;
  std::atomic<bool> mail_ = false;
};

}  // namespace foreflow
