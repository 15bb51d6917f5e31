#include "framework/runtime/reach.hpp"

#include "framework/graph/tracer.hpp"

namespace foreflow {
namespace {

FedBack::Reach reach_of(std::span<const double> frames, std::size_t channel, std::size_t width) {
  std::vector<std::pair<double, double>> points;  // frame and value
  for (std::size_t n = 0; n < frames.size() / width; ++n) {
    if (!is_missing(frames[(n * width) + channel]))
      points.emplace_back(n, frames[(n * width) + channel]);
  }
  if (points.empty()) return {};
  double centre = 0;
  for (const auto& point : points) centre += point.first / static_cast<double>(points.size());
  double covariance = 0;
  double spread = 0;
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const auto& [frame, value] : points) {
    covariance += (frame - centre) * (value - points.back().second);
    spread += (frame - centre) * (frame - centre);
    low = std::min(low, value);
    high = std::max(high, value);
  }
  const double margin = (high - low) / 10;
  return {low - margin, high + margin, spread > 0 ? 2 * covariance / spread : 0};
}

}  // namespace

std::vector<FedBack::Reach> reaches_of(const Graph& graph, const Snapshot& state) {
  const Output& source = *graph.sources().front()->declared.outputs.front();
  std::vector<FedBack::Reach> reaches(source.width);
  std::vector<bool> found(source.width);
  Tracer tracer(graph);
  for (const Vertex& vertex : graph.vertices) {
    const auto claim = vertex.node->claim();
    const auto entry = state.nodes.find(vertex.name());
    if (!claim || entry == state.nodes.end() || !entry->second.fields.contains("gap/recent"))
      continue;
    for (std::size_t c = 0; c < claim->target->width(); ++c) {
      // Through the engine's own nodes only, since a `gain` would change the values.
      Strand strand = tracer.feeding(*claim->target, c);
      while (graph.vertices[strand.wire.vertex].is_internal()) {
        const auto before = tracer.step_back(strand);
        if (!before) break;
        strand = before->strand;
      }
      if (&graph.output(strand.wire) != &source || found[strand.channel]) continue;
      found[strand.channel] = true;
      reaches[strand.channel] =
          reach_of(entry->second.fields.at("gap/recent"), c, claim->target->width());
    }
  }
  return reaches;
}

}  // namespace foreflow
