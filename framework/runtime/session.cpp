#include "framework/runtime/session.hpp"

#include <algorithm>
#include <ranges>

#include "framework/base/flush_to_zero.hpp"
#include "framework/graph/files.hpp"
#include "framework/runtime/blame.hpp"
#include "framework/runtime/control.hpp"
#include "framework/runtime/pipeline.hpp"

namespace foreflow {
namespace {

void call(Node& node, void (Node::*hook)()) {
  try {
    (node.*hook)();
  } catch (...) {
    rethrow_from(node);
  }
}

/// Starts the nodes that are new, sources first, and adds them to `started`.
void start(const Graph& graph, std::vector<std::shared_ptr<Node>>& started) {
  for (const Unit& unit : graph.units) {
    for (const std::size_t v : unit.vertices) {
      if (graph.vertices[v].inherited) continue;
      call(*graph.vertices[v].node, &Node::start);
      started.push_back(graph.vertices[v].node);
    }
  }
}

/// Finishes every node, sinks first, whichever fail. Commits them if nothing has failed.
void finish(const std::vector<std::shared_ptr<Node>>& nodes, std::exception_ptr failure = nullptr) {
  for (const auto& node : std::views::reverse(nodes)) {
    try {
      call(*node, &Node::finish);
    } catch (...) {
      if (!failure) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  for (const auto& node : nodes) call(*node, &Node::commit);
}

[[noreturn]] void refuse_subgraph(const Graph& graph) {
  refuse({graph.graph_files.front()},
         "this is a subgraph, with no source of its own; use it as a node's 'type', or "
         "after --with in 'predict' or 'compare'");
}

}  // namespace

Session::Session(const Description& description, LoadOptions load, const RunOptions& options)
    : load_(std::move(load)), options_(options) {
  environment_.observed = options.observed;
  adopt(std::make_unique<Graph>(load_graph(description, load_, environment_)), 0);
  if (options.frames != 0) last_frame_ = options.frames;
  if (options.duration == 0) return;
  if (graph_->rate == 0) refuse({}, "a duration needs a sample rate; give the source a 'rate'");
  last_frame_ =
      static_cast<std::size_t>(std::min(std::round(options.duration * graph_->rate), 1e18));
}

Session::~Session() = default;

void Session::adopt(std::unique_ptr<Graph> graph, std::size_t first_frame) {
  pipeline_.reset();
  graph_ = std::move(graph);
  plan_ = make_plan(*graph_, options_.threads, options_.block);
  environment_.block = plan_.block;
  if (graph_->is_live()) environment_.irreplaceable = true;
  for (const FileUse& file : graph_->files) {
    if (file.use == Path::Use::write && file.path != "-") written_.push_back(file);
  }
  first_frame_ = first_frame;
  const bool timed =
      options_.timed || std::ranges::any_of(graph_->sources(), [](const Source* source) {
        return !source->expected_frames() && source->supply() != Source::Supply::endless;
      });  // With such a source, someone may be watching the load.
  pipeline_ = std::make_unique<Pipeline>(*graph_, plan_, environment_, timed, first_frame);
}

void Session::run() {
  if (graph_->is_hosted) refuse_subgraph(*graph_);
  std::exception_ptr failure;
  began_ = Clock::now();
  ended_.reset();
  try {
    start(*graph_, started_);
    stream();
  } catch (...) {
    failure = std::current_exception();
    // What a live source gave before it failed must still reach the sinks.
    lost_live_source_ = is_live() && pipeline_->intake().has_failed();
    if (!lost_live_source_) environment_.failed = true;
  }
  try {
    pipeline_->drain();
  } catch (...) {
    lost_live_source_ = false;
    if (!failure) failure = std::current_exception();
  }
  if (environment_.failed && !failure) {
    failure = std::make_exception_ptr(Failure({}, "the run was aborted"));
  }
  ended_ = Clock::now();
  finish(started_, failure);
}

void Session::stream() {
  const FlushToZero flush_to_zero;
  while (!pipeline_->intake().exhausted() && pipeline_->intake().clock() < last_frame_) {
    if (mail_) run_tasks();
    const std::size_t frames = pipeline_->advance(frames_due());
    if (options_.cancelled && *options_.cancelled) stop();
    frames_read_.store(pipeline_->intake().clock(), std::memory_order_relaxed);
    // After a stop, a live source hands over what it still holds.
    if (environment_.stopping && (frames == 0 || !graph_->is_live())) break;
  }
}

std::size_t Session::frames_due() {
  const std::size_t clock = pipeline_->intake().clock();
  const auto stored = [](const Source* source) {
    return source->supply() <= Source::Supply::stored;
  };
  if (!options_.real_time || graph_->rate < 10 || !std::ranges::all_of(graph_->sources(), stored)) {
    return last_frame_ - clock;
  }
  std::this_thread::sleep_until(
      began_ + std::chrono::duration<double>(static_cast<double>(clock) / graph_->rate));
  return std::min(last_frame_ - clock, static_cast<std::size_t>(std::ceil(graph_->rate / 50)));
}

void Session::post(Task task) {
  const std::scoped_lock lock(mailbox_mutex_);
  mailbox_.push_back(std::move(task));
  mail_ = true;
}

void Session::run_tasks() {
  std::vector<Task> tasks;
  {
    const std::scoped_lock lock(mailbox_mutex_);
    tasks.swap(mailbox_);
    mail_ = false;
  }
  pipeline_->drain();
  for (const Task& task : tasks) task(*this);
}

void Session::refuse_rewrites(const Graph& graph) const {
  for (const Vertex& vertex : graph.vertices) {
    if (vertex.inherited) continue;
    for (const FileUse& file : files_of(vertex)) {
      for (const FileUse& earlier : written_) {
        if (!same_file(file, earlier)) continue;
        refuse(file.where,
               "{} has changed and would replace what this run has written to '{}'; "
               "give it a new path",
               file.user, file.path);
      }
    }
  }
}

void Session::reload(const Description& description) {
  auto graph = std::make_unique<Graph>(load_graph(description, load_, environment_, graph_.get()));
  if (graph->is_hosted) refuse_subgraph(*graph);
  mark_unchanged(*graph, *graph_);
  refuse_rewrites(*graph);
  std::vector<std::shared_ptr<Node>> started;
  try {
    start(*graph, started);
  } catch (const Failure& failure) {
    throw Refusal({}, failure.what());
  }
  inherit(*graph, *graph_);

  std::vector<std::shared_ptr<Node>> leaving;
  std::erase_if(started_, [&](const std::shared_ptr<Node>& node) {
    const bool stays =
        std::ranges::find(graph->vertices, node, &Vertex::node) != graph->vertices.end();
    if (!stays) leaving.push_back(node);
    return !stays;
  });
  started_.insert(started_.end(), started.begin(), started.end());
  adopt(std::move(graph), pipeline_->intake().clock());
  finish(leaving);
  for (const auto& node : leaving) {
    retired_.add(node->context.name, "", *node, Report::Detail::figures);
  }
}

std::optional<std::size_t> Session::expected_frames() const {
  std::optional<std::size_t> longest;
  for (const Source* source : graph_->sources()) {
    longest = std::max(longest, source->expected_frames());
  }
  if (last_frame_ == SIZE_MAX) return longest;
  return std::min(longest.value_or(last_frame_), last_frame_);
}

Summary Session::summary(Report::Detail detail) {
  const Pipeline::Times times = pipeline_->times();
  const std::vector<std::string> placement = plan_.placement();
  Summary summary{
      .frames = pipeline_->intake().frames(),
      .dropped_frames = retired_.dropped_frames,
      .rate = graph_->rate,
      .seconds = std::chrono::duration<double>(ended_.value_or(Clock::now()) - began_).count(),
      .timed_frames = pipeline_->intake().clock() - first_frame_,
      .nodes = {},
      .waits = times.waits,
      .latency = times.latency,
      .warnings = retired_.warnings};
  for (std::size_t v = 0; v < graph_->vertices.size(); ++v) {
    const Vertex& vertex = graph_->vertices[v];
    if (vertex.is_internal()) continue;
    Summary::Entry& entry = summary.add(vertex.name(), vertex.type, *vertex.node, detail);
    entry.placement = placement[v];
    entry.seconds = times.vertices[v];
  }
  for (std::string& warning : pipeline_->intake().cut_off()) {
    summary.warnings.push_back(std::move(warning));
  }
  return summary;
}

}  // namespace foreflow
