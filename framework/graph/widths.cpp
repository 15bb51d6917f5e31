#include "framework/graph/widths.hpp"

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"

namespace foreflow {
namespace {

void check_width(const Graph& graph, const Wire& wire) {
  if (graph.output(wire).width <= limits::stream_width) return;
  refuse(graph.vertices[wire.vertex].where(),
         "{} would be wider than the limit of {} values per frame; make it or its input smaller",
         quote(graph.name_of(wire)), limits::stream_width);
}

/// Returns whether a width changed.
bool update(const Graph& graph, std::size_t v) {
  const Vertex& vertex = graph.vertices[v];
  bool changed = false;
  const auto set = [&](std::size_t& width, std::size_t value) {
    changed = std::exchange(width, value) != value || changed;
  };
  for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
    for (std::size_t p = 0; p < vertex.wires[i].size(); ++p) {
      if (!vertex.is_internal()) check_width(graph, vertex.wires[i][p]);
      set(vertex.node->declared.inputs[i]->parts[p].width, graph.output(vertex.wires[i][p]).width);
    }
  }
  for (std::size_t o = 0; o < vertex.node->declared.outputs.size(); ++o) {
    Output& output = graph.output({v, o});
    set(output.width, output.width_rule());
    if (!output.options.on_demand) check_width(graph, {v, o});
  }
  return changed;
}

}  // namespace

void infer_widths(const Graph& graph) {
  constexpr int most_rounds = 100;
  for (const Unit& unit : graph.units) {
    if (unit.schedule.empty()) update(graph, unit.vertices.front());
    // In a loop, widths start at 1 and go round until they settle.
    bool changed = !unit.schedule.empty();
    for (int round = 0; changed; ++round) {
      if (round == most_rounds) {
        refuse(graph.vertices[unit.vertices.front()].where(),
               "the stream gets wider each time round this loop; narrow it with 'select' or 'add'");
      }
      changed = false;
      for (const Unit::Action& action : unit.schedule) changed |= update(graph, action.vertex);
    }
  }
}

void check_size(const Graph& graph) {
  constexpr double frames_in_flight = 32;
  constexpr double mebibyte = 1 << 20;
  double total = 0;
  double largest = 0;
  const Vertex* culprit = nullptr;
  for (const Vertex& vertex : graph.vertices) {
    double numbers = vertex.node->demand().numbers;
    for (const Output* output : vertex.node->declared.outputs) {
      numbers +=
          frames_in_flight * static_cast<double>(std::min(output->width, limits::stream_width));
    }
    total += numbers * sizeof(double);
    if (numbers > largest) {
      largest = numbers;
      culprit = &vertex;
    }
  }
  if (total <= limits::memory_bytes || !culprit) return;
  refuse(culprit->where(),
         "the graph would need {:.0f} MiB of memory, and the limit is {} MiB; make {} smaller",
         total / mebibyte, limits::memory_bytes >> 20, quote(culprit->name()));
}

}  // namespace foreflow
