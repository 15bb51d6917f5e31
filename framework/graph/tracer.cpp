#include "framework/graph/tracer.hpp"

#include <algorithm>

namespace foreflow {

Tracer::Tracer(const Graph& graph) : graph_(graph) {
  for (const Vertex& vertex : graph.vertices) {
    for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
      Feed& feed = feeds_[vertex.node->declared.inputs[i]];
      feed.wires = &vertex.wires[i];
      std::size_t end = 0;
      for (const Wire& wire : vertex.wires[i]) feed.ends.push_back(end += graph.output(wire).width);
    }
  }
}

Strand Tracer::feeding(const Input& input, std::size_t channel) const {
  const Feed& feed = feeds_.at(&input);
  const auto part =
      static_cast<std::size_t>(std::ranges::upper_bound(feed.ends, channel) - feed.ends.begin());
  return {feed.wires->at(part), part == 0 ? channel : channel - feed.ends[part - 1]};
}

std::optional<Tracer::Origin> Tracer::step_back(const Strand& strand) {
  constexpr std::size_t most_steps = 3'000'000;
  const Vertex& vertex = graph_.vertices[strand.wire.vertex];
  if (++steps_ > most_steps) {
    refuse(vertex.where(), "the graph is too tangled to check for leaked targets; split it up");
  }
  const auto copy = strand.wire.output == 0 ? vertex.node->copy_of(strand.channel) : std::nullopt;
  if (!copy) return std::nullopt;
  return Origin{feeding(*copy->input, copy->channel), copy->delay};
}

Tracer::Origin Tracer::origin(Strand strand, bool through_delays) {
  Origin found{strand};
  // The bound ends the walk in a loop made of nothing but copies.
  for (std::size_t hops = 0; hops < graph_.vertices.size(); ++hops) {
    const auto earlier = step_back(found.strand);
    if (!earlier || (earlier->delay > 0 && !through_delays)) break;
    found = {earlier->strand, found.delay + earlier->delay};
  }
  return found;
}

std::string Tracer::name_of(Strand strand) const {
  while (graph_.vertices[strand.wire.vertex].is_internal()) {
    const auto copy = graph_.vertices[strand.wire.vertex].node->copy_of(strand.channel);
    if (!copy) break;
    strand = feeding(*copy->input, copy->channel);
  }
  const std::string name = graph_.name_of(strand.wire);
  return graph_.output(strand.wire).width == 1 ? name
                                               : fmt::format("{}[{}]", name, strand.channel + 1);
}

}  // namespace foreflow
