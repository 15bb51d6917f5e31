#include "framework/graph/leaks.hpp"

#include <algorithm>
#include <set>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

/// Finds how recent a frame of one strand another can depend on.
class Search {
 public:
  /// It looks no further back than `horizon` frames.
  Search(const Graph& graph, Tracer& tracer, std::size_t horizon)
      : graph_(graph), tracer_(tracer), horizon_(horizon) {}

  bool reaches(const Strand& start, const Strand& goal) {
    visit(start, 0);
    while (!pending_.empty()) {
      const auto [age, strand] = pending_.extract(pending_.begin()).value();
      if (strand == goal) return true;
      if (!seen_.insert(strand).second) continue;
      if (const auto copy = tracer_.step_back(strand)) {
        visit(copy->strand, age + copy->delay);
      } else {
        visit_inputs(strand, age);
      }
    }
    return false;
  }

 private:
  void visit(const Strand& strand, std::size_t age) {
    if (age <= horizon_) pending_.emplace(age, strand);
  }

  void visit_inputs(const Strand& strand, std::size_t age) {
    const Vertex& vertex = graph_.vertices[strand.wire.vertex];
    const Output& output = graph_.output(strand.wire);
    const auto claim = vertex.node->claim();
    for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
      const Input* input = vertex.node->declared.inputs[i];
      const std::size_t older = age + (input->options.phase > output.options.phase ? 1 : 0) +
                                (claim && claim->target == input ? claim->lag : 0);
      for (const Wire& wire : vertex.wires[i]) {
        const std::size_t width = graph_.output(wire).width;
        if (vertex.node->channelwise() && width == output.width) {
          visit({wire, strand.channel}, older);
        } else if (older <= horizon_ && whole_.emplace(wire, older).second) {
          for (std::size_t c = 0; c < width; ++c) visit({wire, c}, older);
        }
      }
    }
  }

  const Graph& graph_;
  Tracer& tracer_;
  std::size_t horizon_;
  std::set<std::pair<std::size_t, Strand>> pending_;  ///< the most recent first
  std::set<Strand> seen_;
  std::set<std::pair<Wire, std::size_t>> whole_;
};

/// Training on a delayed copy of the input is how an equaliser works, but it is no prediction.
void check_delayed_target(const Graph& graph, Tracer& tracer, const Claim& scoring,
                          std::size_t channel) {
  const Tracer::Origin target = tracer.origin(tracer.feeding(*scoring.target, channel), true);
  if (target.delay == 0 || !Search(graph, tracer, target.delay)
                                .reaches(tracer.feeding(*scoring.scored, channel), target.strand)) {
    return;
  }
  refuse(scoring.target->where,
         "the target leaks: it is {} delayed by {}, and the prediction has seen that much of it; "
         "delay the predictor's input more, or score an equaliser with 'snr'",
         quote(tracer.name_of(target.strand)), target.delay);
}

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
      if (Search(graph, tracer, 0).reaches(prediction, target)) {
        refuse(claim->target->where,
               "the target leaks: the prediction in {} depends on {} in the same frame; feed the "
               "predictor through a 'delay' or 'delay_line', or leave out its 'target'",
               quote(vertex.name()), quote(tracer.name_of(target)));
      }
      if (!claim->scored) continue;
      check_lag(graph, tracer, *claim, c);
      check_delayed_target(graph, tracer, *claim, c);
    }
  }
}

}  // namespace foreflow
