#include "framework/graph/load.hpp"

#include <algorithm>

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/expand.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/gangs.hpp"
#include "framework/graph/leaks.hpp"
#include "framework/graph/order.hpp"
#include "framework/graph/widths.hpp"

namespace foreflow {
namespace {

/// Sources that are open already, by name. Standard input, for one, cannot be opened twice.
using OpenSources = std::map<std::string, Vertex>;

void settle_lengths(const Node& node, double rate) {
  for (Parameter* parameter : node.declared.parameters) parameter->settle(rate);
}

std::vector<FileUse> all_files(const Graph& graph, const LoadOptions& options) {
  std::vector<FileUse> files;
  for (const std::string& path : graph.graph_files) {
    if (!path.empty()) files.push_back({path, Path::Use::read, "the graph"});
  }
  for (const Vertex& vertex : graph.vertices) {
    files.append_range(files_of(vertex));
  }
  files.append_range(options.files);
  return files;
}

void configure(Graph& graph, Environment& environment, OpenSources& open) {
  for (Vertex& vertex : graph.vertices) {
    vertex.node->context.environment = &environment;
    if (vertex.node->role() != Role::source) {
      vertex.node->configure();
      continue;
    }
    Vertex& known = open[vertex.name()];
    if (known.node && known.node->context.rate > 0) {
      settle_lengths(*vertex.node, known.node->context.rate);
    }
    if (known.node && identity_of(known) == identity_of(vertex)) {
      vertex = known;
    } else {
      vertex.node->configure();
      known = vertex;
    }
  }
}

double common_rate(const Graph& graph, const Location& where) {
  const std::vector<Source*> sources = graph.sources();
  if (sources.empty()) refuse(where, "the graph has no source; add one, such as 'audio_in'");
  const Source* first = nullptr;
  for (const Source* source : sources) {
    if (source->own_rate() == 0) continue;
    if (!first) first = source;
    if (source->own_rate() == first->own_rate()) continue;
    refuse(source->context.where,
           "{} runs at {} Hz but {} at {} Hz, and a graph has one rate; give both the same 'rate'",
           quote(source->context.name), source->own_rate(), quote(first->context.name),
           first->own_rate());
  }
  return first ? first->own_rate()
               : std::ranges::min(sources, {}, &Source::usual_rate)->usual_rate();
}

/// Before the sources have told their rate, a setting or a port may only exist at a higher one.
Expansion expand_at_any_rate(const Description& description, const LoadOptions& options,
                             Assumptions& assumptions) {
  std::exception_ptr first;
  for (const double rate : {assumptions.rate, HUGE_VAL}) {
    try {
      assumptions.rate = rate;
      return expand(description, options, assumptions);
    } catch (const Refusal&) {
      if (!first) first = std::current_exception();
    }
  }
  std::rethrow_exception(first);
}

/// Returns false, having corrected the assumptions, if the graph must be expanded again.
bool shape(Expansion& expansion, Assumptions& assumptions, const Location& where) {
  Graph& graph = expansion.graph;
  graph.rate = common_rate(graph, where);
  if (std::exchange(assumptions.rate, graph.rate) != graph.rate && expansion.used_rate) {
    return false;
  }
  for (const Vertex& vertex : graph.vertices) {
    if (vertex.inherited) continue;
    vertex.node->context.rate = graph.rate;
    settle_lengths(*vertex.node, graph.rate);
  }
  graph.units = order_units(graph);
  // One channel is assumed at first. If that is wrong, no width in this expansion means anything.
  const bool guessed =
      assumptions.channels.empty() && !assumptions.sampling && !expansion.channel_sources.empty();
  try {
    infer_widths(graph);
  } catch (const Refusal&) {
    if (!guessed) throw;
    assumptions.sampling = true;
    return false;
  }
  bool confirmed = !std::exchange(assumptions.sampling, false);
  for (const auto& [name, wires] : expansion.channel_sources) {
    std::size_t width = 0;
    for (const Wire& wire : wires) width += graph.output(wire).width;
    std::size_t& assumed = assumptions.channels.try_emplace(name, 1).first->second;
    confirmed = std::exchange(assumed, width) == width && confirmed;
  }
  assumptions.sampling = guessed && !confirmed;
  return confirmed;
}

/// Tells the inputs that ask what their channels are.
void describe_channels(const Graph& graph, Tracer& tracer) {
  for (const Vertex& vertex : graph.vertices) {
    for (Input* input : vertex.node->declared.inputs) {
      for (std::size_t c = 0; input->options.described && c < input->width(); ++c) {
        const Strand strand = tracer.feeding(*input, c);
        const OutputOptions& origin = graph.output(tracer.origin(strand, true).strand.wire).options;
        input->channels.push_back({tracer.name_of(strand), origin.normalised, origin.absent});
      }
    }
  }
}

void prepare(const Graph& graph) {
  for (const Unit& unit : graph.units) {
    for (const std::size_t v : unit.vertices) {
      if (!graph.vertices[v].inherited) graph.vertices[v].node->check();
    }
  }
  Tracer tracer(graph);
  check_leaks(graph, tracer);
  describe_channels(graph, tracer);
  for (const Vertex& vertex : graph.vertices) {
    if (!vertex.inherited) vertex.node->prepare();
  }
}

}  // namespace

Graph load_graph(const Description& description, const LoadOptions& options,
                 Environment& environment, const Graph* previous) {
  if (description.is_subgraph()) Cadence::of(environment) = options.cadence;
  for (const auto& [source, text] : options.bookmarks)
    environment.shared<Bookmark>(source)->text = text;
  OpenSources open;
  Assumptions assumptions{.rate = options.rate, .channels = {}};
  if (previous) {
    assumptions.rate = previous->rate;
    for (const Vertex& vertex : previous->vertices) {
      if (vertex.node->role() == Role::source) (open[vertex.name()] = vertex).inherited = true;
    }
  }
  for (std::size_t pass = 0; pass < 2 * limits::subgraph_depth; ++pass) {
    Expansion expansion = pass == 0 && assumptions.rate == 0
                              ? expand_at_any_rate(description, options, assumptions)
                              : expand(description, options, assumptions);
    Graph& graph = expansion.graph;
    graph.files = all_files(graph, options);
    check_files(graph.files);
    configure(graph, environment, open);
    if (!shape(expansion, assumptions, description.where)) continue;
    if (expansion.unused_override) std::rethrow_exception(expansion.unused_override);
    check_size(graph);
    prepare(graph);
    if (const auto gangs = find_gangs(graph); !gangs.empty())
      graph.units = order_units(graph, gangs);
    return std::move(graph);
  }
  refuse(description.where, "the widths of the 'per_channel' subgraphs never settle");
}

}  // namespace foreflow
