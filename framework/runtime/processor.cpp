#include "framework/runtime/processor.hpp"

#include <algorithm>

#include "framework/base/flush_to_zero.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/host_ports.hpp"
#include "framework/runtime/control.hpp"
#include "framework/runtime/live_values.hpp"
#include "framework/runtime/pipeline.hpp"
#include "framework/runtime/reach.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow {
namespace {

Graph load_subgraph(const Description& description, const LoadOptions& options,
                    Environment& environment) {
  if (!description.is_subgraph() || (description.inputs.empty() && description.by_rate.empty())) {
    refuse(description.where, "a graph that a program feeds needs 'inputs' and 'outputs'");
  }
  Graph graph = load_graph(description, options, environment);
  for (const Vertex& vertex : graph.vertices) {
    const Node& node = *vertex.node;
    const bool own_end =
        node.declared.inputs.empty() || (node.faces_outward() && !files_of(vertex).empty());
    if (!own_end || dynamic_cast<const HostInput*>(&node)) continue;
    refuse(vertex.where(),
           "{} is a source or writes a file; in a graph that a program feeds, use "
           "'inputs' and 'outputs' instead",
           quote(vertex.name()));
  }
  return graph;
}

/// "outer.inner.parameter" as the node "outer/inner" and the parameter.
std::pair<std::string, std::string> split_name(const std::string& name) {
  const std::size_t dot = name.rfind('.');
  std::string node = dot == std::string::npos ? "" : name.substr(0, dot);
  std::ranges::replace(node, '.', '/');
  return {node, name.substr(dot + 1)};
}

}  // namespace

struct Processor::Handle::Targets {
  std::string name;
  std::vector<LiveParameter> parameters;
};

bool Processor::Handle::set(double value) noexcept {
  bool taken = targets_ && !targets_->parameters.empty();
  for (std::size_t i = 0; taken && i < targets_->parameters.size(); ++i) {
    const auto [owner, setting] = targets_->parameters[i];
    taken = setting->assign_number(value);
    if (taken) owner->retune();
  }
  return taken;
}

struct Processor::Running {
  Running(const Description& description, const LoadOptions& options)
      : graph(load_subgraph(description, options, environment)),
        pipeline(graph, make_plan(graph, 1, 0), environment, faults, false),
        as_loaded(live_values(graph)) {
    for (const Vertex& vertex : graph.vertices) {
      if (auto* source = dynamic_cast<HostInput*>(vertex.node.get())) sources.push_back(source);
      if (auto* sink = dynamic_cast<HostOutput*>(vertex.node.get())) sinks.push_back(sink);
      if (auto* node = dynamic_cast<FedBack*>(vertex.node.get())) loop = node;
      if (options.fed_back && vertex.node->role() == Role::sink) {
        faults.add({.node = vertex.node.get()});  // It halts, with no cause.
      } else {
        vertex.node->start();
      }
    }
    std::ranges::stable_partition(sinks,
                                  [](const HostOutput* sink) { return sink->port == "out"; });
    for (const HostInput* source : sources) {
      inputs.push_back({source->context.name, source->out.width});
    }
    for (const HostOutput* sink : sinks) outputs.push_back({sink->port, sink->in.width()});
  }

  Running(const Running&) = delete;
  Running& operator=(const Running&) = delete;
  ~Running() {
    for (const auto& targets : handles) targets->parameters.clear();
  }

  /// Takes on the live parameters that have been set, and the handles, where this graph has them.
  void succeed(Running& earlier) {
    const LiveValues values = live_values(earlier.graph);
    for_each_live(graph, [&](Node& node, Parameter& parameter) {
      const auto found = values.find({node.context.name, parameter.name()});
      if (found == values.end() || found->second == earlier.as_loaded.at(found->first)) return;
      parameter.assign(found->second);
      node.retune();
    });
    handles = std::exchange(earlier.handles, {});
    for (const auto& targets : handles) {
      const auto [node, parameter] = split_name(targets->name);
      try {
        targets->parameters = live_parameters(graph, node, parameter);
      } catch (const Refusal&) {
        targets->parameters.clear();
      }
    }
  }

  void raise_failure() {
    if (faults_seen == faults.revision()) return;
    faults_seen = faults.revision();
    for (const Fault& fault : faults.list()) {
      if (!fault.cause) continue;
      forget_faults();
      std::rethrow_exception(fault.cause);
    }
  }

  void forget_faults() {
    faults.forget([](const Fault& /*fault*/) { return true; });
  }

  Environment environment;
  Faults faults;
  std::size_t faults_seen = 0;
  Graph graph;
  Pipeline pipeline;
  LiveValues as_loaded;
  std::vector<std::shared_ptr<Handle::Targets>> handles;
  std::vector<HostInput*> sources;
  std::vector<HostOutput*> sinks;
  FedBack* loop = nullptr;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

Processor::Processor(Description description, LoadOptions options, OnFailure on_failure)
    : description_(std::move(description)),
      options_(std::move(options)),
      on_failure_(on_failure),
      running_(std::make_unique<Running>(description_, options_)) {}

Processor::Processor(Processor&&) noexcept = default;
Processor& Processor::operator=(Processor&&) noexcept = default;
Processor::~Processor() = default;

const std::vector<Processor::Port>& Processor::inputs() const {
  return running_->inputs;
}

const std::vector<Processor::Port>& Processor::outputs() const {
  return running_->outputs;
}

const Graph& Processor::graph() const {
  return running_->graph;
}

void Processor::process(std::span<const double> in, std::span<double> out) {
  feed<double>({&in, 1}, {&out, 1});
}

void Processor::process(std::span<const float> in, std::span<float> out) {
  feed<float>({&in, 1}, {&out, 1});
}

void Processor::process(std::span<const std::span<const double>> in,
                        std::span<const std::span<double>> out) {
  feed(in, out);
}

void Processor::process(std::span<const std::span<const float>> in,
                        std::span<const std::span<float>> out) {
  feed(in, out);
}

template <class Sample>
void Processor::feed(std::span<const std::span<const Sample>> in,
                     std::span<const std::span<Sample>> out) {
  if (in.size() != inputs().size() || out.size() > outputs().size()) {
    refuse({}, "the graph has {} inputs and {} outputs, but was given {} and {}", inputs().size(),
           outputs().size(), in.size(), out.size());
  }
  std::size_t frames = in.front().size() / inputs().front().width;
  const auto check_size = [frames](const Port& port, std::size_t size) {
    if (size == frames * port.width) return;
    refuse({}, "{} has {} numbers, but {} frames of width {} are {}", quote(port.name), size,
           frames, port.width, frames * port.width);
  };
  for (std::size_t i = 0; i < in.size(); ++i) {
    check_size(inputs()[i], in[i].size());
    running_->sources[i]->next = in[i].data();
  }
  for (std::size_t o = 0; o < outputs().size(); ++o) {
    const bool wanted = o < out.size() && !out[o].empty();
    if (wanted) check_size(outputs()[o], out[o].size());
    running_->sinks[o]->next = wanted ? out[o].data() : nullptr;
  }
  const FlushToZero flush_to_zero;
  while (frames > 0) {
    frames -= running_->pipeline.advance(frames);
    if (on_failure_ == OnFailure::raise) running_->raise_failure();
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the nodes
void Processor::set(const std::string& name, const Value& value) {
  const auto [node, parameter] = split_name(name);
  set_parameter(graph(), node, parameter, value);
}

Processor::Handle Processor::handle(const std::string& name) {
  const auto [node, parameter] = split_name(name);
  Handle handle;
  handle.targets_ = std::make_shared<Handle::Targets>(
      Handle::Targets{name, live_parameters(graph(), node, parameter)});
  std::erase_if(running_->handles, [](const auto& targets) { return targets.use_count() == 1; });
  running_->handles.push_back(handle.targets_);
  return handle;
}

std::map<std::string, std::string> Processor::settings() const {
  std::map<std::string, std::string> settings;
  for_each_live(graph(), [&](const Node& node, const Parameter& parameter) {
    if (parameter.given())
      settings[node.context.name + "." + parameter.name()] = parameter.canonical();
  });
  return settings;
}

Summary Processor::summary() const {
  Summary summary;
  summary.frames = running_->pipeline.intake().clock();
  summary.rate = graph().rate;
  for (const Vertex& vertex : graph().vertices) {
    if (!vertex.is_internal()) {
      summary.add(vertex.name(), vertex.type, *vertex.node, Report::Detail::figures);
    }
  }
  for (const Fault& fault : running_->faults.list()) summary.add_error(fault.node, fault.message);
  return summary;
}

void Processor::reset() {
  foreflow::reset(running_->graph, "");
  running_->forget_faults();
  running_->pipeline.intake().rewind(0);
}

std::string Processor::save() const {
  return Snapshot::of(graph()).encode();
}

void Processor::restore(std::string_view state) {
  const Snapshot snapshot = Snapshot::decode(state, "");
  if (snapshot.library == graph().library_used) {
    snapshot.apply_to(graph());
    return;
  }
  LoadOptions options = options_;
  options.library = snapshot.library;
  auto as_saved = std::make_unique<Running>(description_, options);
  snapshot.apply_to(as_saved->graph);
  as_saved->succeed(*running_);
  running_ = std::move(as_saved);
  options_ = std::move(options);
  twin_ = nullptr;
}

std::vector<double> Processor::forecast(std::size_t frames) {
  const std::size_t width = inputs().front().width;
  if (inputs().size() != 1 || outputs().front().width != width) {
    refuse(description_.where, "only a graph that predicts its one input can forecast");
  }
  if (!twin_) {
    LoadOptions options = options_;
    options.fed_back = true;
    twin_ = std::make_unique<Processor>(description_, options);
  }
  const Snapshot state = Snapshot::of(graph());
  state.apply_to(twin_->graph());
  const LiveValues values = live_values(graph());
  for_each_live(twin_->graph(), [&](Node& node, Parameter& parameter) {
    const bool freezes = parameter.rules().meaning.kind == Meaning::Kind::freeze;
    const std::string wanted = freezes ? "true" : values.at({node.context.name, parameter.name()});
    if (wanted == parameter.canonical()) return;
    parameter.assign(wanted);
    node.retune();
  });
  std::vector<double> future(frames * width);
  FedBack& loop = *twin_->running_->loop;
  loop.reaches = reaches_of(graph(), state);
  loop.next = future.data();
  try {
    twin_->process(std::vector<double>(future.size()), {});
  } catch (const Failure&) {
    twin_ = nullptr;
    throw;
  }
  return future;
}

}  // namespace foreflow
