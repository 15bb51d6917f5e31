#include "framework/runtime/session.hpp"

#include <algorithm>
#include <ranges>

#include "framework/base/flush_to_zero.hpp"
#include "framework/graph/files.hpp"
#include "framework/io/destination.hpp"
#include "framework/io/transaction.hpp"
#include "framework/runtime/control.hpp"
#include "framework/runtime/pipeline.hpp"

namespace foreflow {
namespace {

/// Starts the nodes that are new, sources first, and adds them to `started`, until one fails.
std::optional<Fault> start(const Graph& graph, std::vector<std::shared_ptr<Node>>& started) {
  for (const Unit& unit : graph.units) {
    for (const std::size_t v : unit.vertices) {
      if (graph.vertices[v].inherited) continue;
      try {
        graph.vertices[v].node->start();
      } catch (...) {
        return Fault::current(*graph.vertices[v].node);
      }
      started.push_back(graph.vertices[v].node);
    }
  }
  return std::nullopt;
}

/// The fault that the exception being handled is, when it is no node's.
Fault general_fault() {
  try {
    throw;
  } catch (const std::exception& error) {
    return {.cause = std::current_exception(), .message = message_of(error)};
  }
}

std::size_t frames_asked(const RunOptions& options, double rate) {
  if (options.duration == 0) return options.frames != 0 ? options.frames : SIZE_MAX;
  if (rate == 0) refuse({}, "a duration needs a sample rate; give the source a 'rate'");
  return static_cast<std::size_t>(std::min(std::round(options.duration * rate), 1e18));
}

[[noreturn]] void refuse_subgraph(const Graph& graph) {
  refuse({graph.graph_files.front()},
         "this is a subgraph, with no source of its own; use it as a node's 'type', or "
         "after --with in 'predict' or 'compare'");
}

}  // namespace

Session::Session(const Description& description, LoadOptions load, const RunOptions& options)
    : load_(std::move(load)), options_(options) {
  environment_.observed = options.observer != nullptr;
  environment_.transaction =
      options.transaction ? options.transaction : std::make_shared<Transaction>();
  auto graph = std::make_unique<Graph>(load_graph(description, load_, environment_));
  last_frame_ = frames_asked(options, graph->rate);
  adopt(std::move(graph), 0);
}

Session::~Session() = default;

void Session::adopt(std::unique_ptr<Graph> graph, std::size_t first_frame) {
  pipeline_.reset();
  graph_ = std::move(graph);
  plan_ = make_plan(*graph_, options_.threads, options_.block);
  environment_.block = plan_.block;
  environment_.live = graph_->is_live();
  if (graph_->is_irreplaceable()) environment_.irreplaceable = true;
  for (const FileUse& file : graph_->files) {
    if (file.use == Path::Use::write && !Destination(file.path).descriptor)
      written_.push_back(file);
  }
  first_frame_ = first_frame;
  const bool timed =
      options_.timed || options_.observer ||
      std::ranges::any_of(graph_->sources(), [](const Source* source) {
        return !source->expected_frames() && source->supply() != Source::Supply::endless;
      });  // With such a source, someone may be watching the load.
  pipeline_ = std::make_unique<Pipeline>(*graph_, plan_, environment_, faults_, timed, first_frame,
                                         options_.observer.get());
  if (options_.observer) options_.observer->adopt(*graph_, environment_);
  open_ended_ = environment_.irreplaceable || is_endless();
}

bool Session::is_endless() const {
  return last_frame_ == SIZE_MAX && pipeline_->intake().is_endless();
}

void Session::run() {
  if (graph_->is_hosted) refuse_subgraph(*graph_);
  began_ = Clock::now();
  ended_.reset();
  try {
    if (const auto fault = start(*graph_, started_)) {
      faults_.add(*fault);
    } else {
      stream();
    }
  } catch (...) {
    faults_.add(general_fault());
  }
  mend();
  faults_.excuse({});
  ended_ = Clock::now();
  conclude();
  for (const auto& faults : {past_faults_, faults_.list()}) {
    const auto first =
        std::ranges::find_if(faults, [](const Fault& f) { return static_cast<bool>(f.cause); });
    if (first != faults.end()) std::rethrow_exception(first->cause);
  }
}

void Session::call(Node& node, void (Node::*hook)()) {
  try {
    (node.*hook)();
  } catch (...) {
    faults_.add(Fault::current(node, Damage::never));
  }
}

void Session::conclude() {
  for (const auto& node : std::views::reverse(started_)) call(*node, &Node::finish);
  if (environment_.failed && failures().empty()) {
    const Failure aborted({}, "the run was aborted");
    faults_.add({.cause = std::make_exception_ptr(aborted), .message = aborted.what()});
  }
  results_stand_ = environment_.irreplaceable ? pipeline_->frames() > 0 || failures().empty()
                                              : !environment_.failed;
  if (!results_stand_) return environment_.transaction->roll_back();
  // Weights that have diverged are not worth saving.
  for (Node* node : failed_nodes(Role::filter)) node->reset();
  if (!options_.transaction) environment_.transaction->commit();
  for (const auto& node : started_) call(*node, &Node::commit);
}

void Session::stream() {
  const FlushToZero flush_to_zero;
  while (!pipeline_->is_done() && pipeline_->intake().clock() < last_frame_) {
    if (faults_.revision() != faults_seen_) mend();
    if (mail_) run_tasks();
    const std::size_t frames = pipeline_->advance(frames_due());
    if (is_endless() && !open_ended_) open_ended_ = true;
    if (options_.cancelled && *options_.cancelled) stop();
    frames_read_.store(pipeline_->intake().clock(), std::memory_order_relaxed);
    // After a stop, a live source hands over what it still holds.
    if (environment_.stopping && (frames == 0 || !environment_.live)) break;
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
  if (faults_.revision() != faults_seen_) mend();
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
  if (const auto fault = start(*graph, started)) throw Refusal({}, fault->message);
  revive();
  inherit(*graph, *graph_);
  steering_.carry_over(*graph);
  faults_.excuse({});

  std::vector<std::shared_ptr<Node>> leaving;
  std::erase_if(started_, [&](const std::shared_ptr<Node>& node) {
    const bool stays = std::ranges::contains(graph->vertices, node, &Vertex::node);
    if (!stays) leaving.push_back(node);
    return !stays;
  });
  started_.append_range(started);
  adopt(std::move(graph), pipeline_->intake().clock());
  for (const auto& node : leaving) {
    call(*node, &Node::finish);
    call(*node, &Node::commit);
    retired_.add(node->context.name, "", *node, Report::Detail::figures);
    faults_.forget([&](const Fault& fault) {
      if (fault.node == node.get()) past_faults_.emplace_back(fault).node = nullptr;
      return fault.node == node.get();
    });
  }
  faults_.excuse(steering_.reach(*graph_));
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
      .frames = pipeline_->frames(),
      .dropped_frames = retired_.dropped_frames,
      .rate = graph_->rate,
      .seconds = std::chrono::duration<double>(ended_.value_or(Clock::now()) - began_).count(),
      .timed_frames = pipeline_->intake().clock() - first_frame_,
      .nodes = {},
      .waits = times.waits,
      .latency = times.latency,
      .warnings = retired_.warnings,
      .errors = {}};
  for (std::size_t v = 0; v < graph_->vertices.size(); ++v) {
    const Vertex& vertex = graph_->vertices[v];
    if (vertex.is_internal()) continue;
    Summary::Entry& entry = summary.add(vertex.name(), vertex.type, *vertex.node, detail);
    entry.placement = placement[v];
    entry.seconds = times.vertices[v];
  }
  for (std::string& warning : pipeline_->intake().warnings()) {
    summary.warnings.push_back(std::move(warning));
  }
  for (const auto& faults : {past_faults_, faults_.list()}) {
    for (const Fault& fault : faults) {
      if (fault.cause) summary.add_error(fault.node, fault.message);
    }
  }
  return summary;
}

}  // namespace foreflow
