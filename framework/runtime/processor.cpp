#include "framework/runtime/processor.hpp"

#include <algorithm>

#include "framework/base/flush_to_zero.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/host_ports.hpp"
#include "framework/runtime/control.hpp"
#include "framework/runtime/pipeline.hpp"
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
    const bool own_end = node.declared.inputs.empty() || !files_of(vertex).empty();
    if (!own_end || dynamic_cast<const HostInput*>(&node)) continue;
    refuse(vertex.where(),
           "{} is a source or writes a file; in a graph that a program feeds, use "
           "'inputs' and 'outputs' instead",
           quote(vertex.name()));
  }
  return graph;
}

/// Stops every node from learning while it exists.
class Frozen {
 public:
  explicit Frozen(const Graph& graph) {
    for (const Vertex& vertex : graph.vertices) {
      for (Parameter* parameter : vertex.node->declared.parameters) {
        if (parameter->rules().meaning.kind == Meaning::Kind::freeze &&
            parameter->canonical() == "false") {
          thawed_.emplace_back(vertex.node.get(), parameter);
        }
      }
    }
    set(true);
  }
  Frozen(const Frozen&) = delete;
  Frozen& operator=(const Frozen&) = delete;
  ~Frozen() { set(false); }

 private:
  void set(bool frozen) {
    for (const auto& [node, parameter] : thawed_) {
      parameter->assign(frozen);
      node->retune();
    }
  }

  std::vector<std::pair<Node*, Parameter*>> thawed_;
};

}  // namespace

struct Processor::Running {
  Running(const Description& description, const LoadOptions& options)
      : graph(load_subgraph(description, options, environment)),
        pipeline(graph, make_plan(graph, 1, 0), environment, false) {
    for (const Vertex& vertex : graph.vertices) {
      if (auto* source = dynamic_cast<HostInput*>(vertex.node.get())) sources.push_back(source);
      if (auto* sink = dynamic_cast<HostOutput*>(vertex.node.get())) sinks.push_back(sink);
      vertex.node->start();
    }
    std::ranges::stable_partition(sinks,
                                  [](const HostOutput* sink) { return sink->port == "out"; });
    for (const HostInput* source : sources) {
      inputs.push_back({source->context.name, source->out.width});
    }
    for (const HostOutput* sink : sinks) outputs.push_back({sink->port, sink->in.width()});
  }

  Environment environment;
  Graph graph;
  Pipeline pipeline;
  std::vector<HostInput*> sources;
  std::vector<HostOutput*> sinks;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
};

Processor::Processor(Description description, LoadOptions options)
    : description_(std::move(description)),
      options_(std::move(options)),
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
  process(std::span(&in, 1), std::span(&out, 1));
}

void Processor::process(std::span<const std::span<const double>> in,
                        std::span<const std::span<double>> out) {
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
  while (frames > 0) frames -= running_->pipeline.advance(frames);
}

void Processor::set(const std::string& name, const Value& value) {
  const std::size_t dot = name.rfind('.');
  std::string node = dot == std::string::npos ? "" : name.substr(0, dot);
  std::ranges::replace(node, '.', '/');
  set_parameter(running_->graph, node, std::string_view(name).substr(dot + 1), value);
}

std::map<std::string, std::string> Processor::settings() const {
  std::map<std::string, std::string> settings;
  for (const Vertex& vertex : graph().vertices) {
    for (const Parameter* parameter : vertex.node->declared.parameters) {
      if (parameter->rules().live && parameter->given()) {
        settings[vertex.name() + "." + parameter->name()] = parameter->canonical();
      }
    }
  }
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
  return summary;
}

void Processor::reset() {
  foreflow::reset(running_->graph, "");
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
  running_ = std::move(as_saved);
}

std::vector<double> Processor::forecast(std::size_t frames) {
  const std::size_t width = inputs().front().width;
  if (inputs().size() != 1 || outputs().front().width != width) {
    refuse(description_.where, "only a graph that predicts its one input can forecast");
  }
  const Snapshot before = Snapshot::of(graph());
  const Frozen frozen(graph());
  const std::vector<double> unknown(width, missing);
  std::vector<double> future(frames * width);
  for (std::size_t n = 0; n < frames; ++n) {
    // A prediction does not depend on its own frame, so peek at it, go back, and feed it in.
    const std::span<double> prediction(&future[n * width], width);
    const Snapshot now = Snapshot::of(graph());
    process(unknown, prediction);
    now.apply_to(graph());
    process(prediction, {});
  }
  before.apply_to(graph());
  return future;
}

}  // namespace foreflow
