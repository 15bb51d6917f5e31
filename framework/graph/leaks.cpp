#include "framework/graph/leaks.hpp"

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

/// Searches what a strand depends on within one frame.
class Search {
 public:
  Search(const Graph& graph, Tracer& tracer) : graph_(graph), tracer_(tracer) {}

  bool reaches(const Strand& start, const Strand& goal) {
    visit(start);
    while (!pending_.empty()) {
      const Strand strand = pending_.back();
      pending_.pop_back();
      if (strand == goal) return true;
      if (const auto copy = tracer_.step_back(strand)) {
        if (copy->delay == 0) visit(copy->strand);
      } else {
        visit_inputs(strand);
      }
    }
    return false;
  }

 private:
  void visit(const Strand& strand) {
    if (seen_.insert(strand).second) pending_.push_back(strand);
  }

  void visit_inputs(const Strand& strand) {
    const Vertex& vertex = graph_.vertices[strand.wire.vertex];
    const Output& output = graph_.output(strand.wire);
    for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
      if (vertex.node->declared.inputs[i]->options.phase > output.options.phase) continue;
      for (const Wire& wire : vertex.wires[i]) {
        const std::size_t width = graph_.output(wire).width;
        if (vertex.node->channelwise() && width == output.width) {
          visit({wire, strand.channel});
        } else if (whole_.insert(wire).second) {
          for (std::size_t c = 0; c < width; ++c) visit({wire, c});
        }
      }
    }
  }

  const Graph& graph_;
  Tracer& tracer_;
  std::vector<Strand> pending_;
  std::set<Strand> seen_;
  std::set<Wire> whole_;
};

/// A predictor with a lag must be scored against its input delayed by just that much.
void check_lag(const Graph& graph, Tracer& tracer, const Claim& scoring, std::size_t channel) {
  const Tracer::Origin prediction = tracer.origin(tracer.feeding(*scoring.scored, channel), true);
  const Vertex& maker = graph.vertices[prediction.strand.wire.vertex];
  const auto claim = maker.node->claim();
  if (!claim || claim->lag == 0 || claim->prediction != &graph.output(prediction.strand.wire)) {
    return;
  }
  const auto predicted =
      tracer.origin(tracer.feeding(*claim->target, prediction.strand.channel), true);
  const auto target = tracer.origin(tracer.feeding(*scoring.target, channel), true);
  const std::size_t lag = claim->lag + prediction.delay + predicted.delay;
  if (predicted.strand != target.strand || target.delay == lag) return;
  refuse(scoring.target->where,
         "{} has a lag, so it predicts what {} was {} frames ago; score it against a 'delay' with "
         "'samples: {}'",
         quote(maker.name()), quote(tracer.name_of(target.strand)), lag, lag);
}

}  // namespace

void check_leaks(const Graph& graph, Tracer& tracer) {
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    const Vertex& vertex = graph.vertices[v];
    const auto claim = vertex.node->claim();
    if (!claim) continue;
    const auto& outputs = vertex.node->declared.outputs;
    const auto own =
        static_cast<std::size_t>(std::ranges::find(outputs, claim->prediction) - outputs.begin());
    for (std::size_t c = 0; c < claim->target->width(); ++c) {
      const Strand prediction =
          claim->scored ? tracer.feeding(*claim->scored, c) : Strand{{v, own}, c};
      const Strand target = tracer.origin(tracer.feeding(*claim->target, c), false).strand;
      if (Search(graph, tracer).reaches(prediction, target)) {
        refuse(claim->target->where,
               "the target leaks: the prediction in {} depends on {} in the same frame; feed the "
               "predictor through a 'delay' or 'delay_line', or leave out its 'target'",
               quote(vertex.name()), quote(tracer.name_of(target)));
      }
      if (claim->scored) check_lag(graph, tracer, *claim, c);
    }
  }
}

}  // namespace foreflow
