#include "framework/runtime/buffers.hpp"

namespace foreflow {
namespace {

struct Stream {
  std::size_t last_unit = 0;
  std::vector<std::pair<std::size_t, const double**>> readers;  ///< stage and port
};

std::map<Wire, Stream> streams_of(const Graph& graph, const Plan& plan) {
  std::map<Wire, Stream> streams;
  for (std::size_t u = 0; u < graph.units.size(); ++u) {
    for (const std::size_t v : graph.units[u].vertices) {
      const Vertex& vertex = graph.vertices[v];
      for (std::size_t i = 0; i < vertex.wires.size(); ++i) {
        for (std::size_t p = 0; p < vertex.wires[i].size(); ++p) {
          Stream& stream = streams[vertex.wires[i][p]];
          stream.last_unit = u;
          stream.readers.emplace_back(plan.stage_of[v],
                                      &vertex.node->declared.inputs[i]->parts[p].data);
        }
      }
    }
  }
  return streams;
}

/// Hands out offsets within a stage's own storage, and takes them back.
class Pool {
 public:
  /// `size` numbers that nothing else uses from unit `from` to unit `to` of `stage`.
  std::size_t lend(std::size_t stage, std::size_t size, std::size_t from, std::size_t to) {
    auto& lent = lent_[{stage, size}];
    std::size_t offset = size_;
    if (!lent.empty() && lent.begin()->first < from) {
      offset = lent.begin()->second;
      lent.erase(lent.begin());
    } else {
      size_ += size;
    }
    lent.emplace(to, offset);
    return offset;
  }

  [[nodiscard]] std::size_t size() const { return size_; }

 private:
  std::map<std::pair<std::size_t, std::size_t>, std::multimap<std::size_t, std::size_t>> lent_;
  std::size_t size_ = 0;
};

}  // namespace

Buffers::Buffers(const Graph& graph, const Plan& plan, std::size_t slots)
    : crossing_(plan.stage_ends.size()) {
  std::map<Wire, Stream> streams = streams_of(graph, plan);
  Pool pool;
  std::vector<Port> local;
  const auto place = [&](const Wire& wire, std::size_t unit) {
    Output& output = graph.output(wire);
    const Stream& stream = streams[wire];
    output.data = nullptr;
    if (stream.readers.empty() && output.options.on_demand) return;
    const std::size_t stage = plan.stage_of[wire.vertex];
    const std::size_t size = round_up(plan.block * output.width, cache_line / sizeof(double));
    const bool crosses = stream.last_unit >= plan.stage_ends[stage];
    // Sources are all read before the first unit runs, in an order of their own.
    const std::size_t from = graph.vertices[wire.vertex].node->role() == Role::source ? 0 : unit;
    const std::size_t offset = crosses
                                   ? std::exchange(slot_size_, slot_size_ + size)
                                   : pool.lend(stage, size, from, std::max(unit, stream.last_unit));
    (crosses ? crossing_[stage] : local).push_back({offset, nullptr, &output.data});
    for (const auto& [reading_stage, port] : stream.readers) {
      (crosses ? crossing_[reading_stage] : local).push_back({offset, port, nullptr});
    }
  };
  for (std::size_t u = 0; u < graph.units.size(); ++u) {
    for (const std::size_t v : graph.units[u].vertices) {
      for (std::size_t o = 0; o < graph.vertices[v].node->declared.outputs.size(); ++o) {
        place({v, o}, u);
      }
    }
  }
  storage_.resize((slots * slot_size_) + pool.size());
  for (const Port& port : local) port.point_into(storage_.data() + (slots * slot_size_));
}

}  // namespace foreflow
