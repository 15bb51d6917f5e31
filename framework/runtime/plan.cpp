#include "framework/runtime/plan.hpp"

#include <algorithm>
#include <numeric>

#include "framework/threads/doorbell.hpp"

namespace foreflow {
namespace {

constexpr std::size_t usual_block = 1024;
/// Handing a block to another core costs about a microsecond.
constexpr double least_stage_ns_per_block = 2500;
/// Threads in lockstep exchange results several times per frame.
constexpr double least_lockstep_ns_per_frame = 900;
constexpr double least_speed_up = 1.2;

double sum(const std::vector<double>& costs) {
  return std::accumulate(costs.begin(), costs.end(), 0.0);
}

std::size_t choose_block(const Graph& graph, std::size_t asked, double cost) {
  constexpr double most_ns_per_block = 1e7;        // so that a stop is prompt
  constexpr std::size_t cached_numbers = 1 << 15;  // for the widest stream
  constexpr std::size_t most_numbers = 1 << 22;    // for all of them
  std::size_t total = 1;
  std::size_t widest = 1;
  for (const Vertex& vertex : graph.vertices) {
    for (const Input* input : vertex.node->declared.inputs) {
      widest = std::max(widest, input->width());
    }
    for (const Output* output : vertex.node->declared.outputs) {
      if (!output->options.on_demand) total += output->width;
    }
  }
  const std::size_t fastest = std::min(
      {usual_block, cached_numbers / widest, static_cast<std::size_t>(most_ns_per_block / cost)});
  return std::max<std::size_t>(1,
                               std::min(asked ? asked : fastest, most_numbers / (total + widest)));
}

struct Partition {
  std::vector<std::size_t> ends;
  double slowest = 0;
};

/// Fills each stage up to `capacity`. The first `fixed` units all go to the first stage.
Partition fill(const std::vector<double>& costs, std::size_t fixed, double capacity) {
  Partition partition;
  double load = 0;
  for (std::size_t u = 0; u < costs.size(); ++u) {
    if (u >= fixed && load + costs[u] > capacity) {
      partition.ends.push_back(u);
      load = 0;
    }
    load += costs[u];
    partition.slowest = std::max(partition.slowest, load);
  }
  partition.ends.push_back(costs.size());
  return partition;
}

/// At most `stages` runs of consecutive units, with the slowest as fast as can be.
Partition balance(const std::vector<double>& costs, std::size_t fixed, std::size_t stages) {
  double low = 0;
  double high = 2 * sum(costs);
  for (int halving = 0; halving < 30 && stages > 1; ++halving) {
    const double middle = (low + high) / 2;
    (fill(costs, fixed, middle).ends.size() <= stages ? high : low) = middle;
  }
  return fill(costs, fixed, high);
}

/// Gives threads to nodes that can split themselves and that carry much of the load. Returns how
/// many threads remain for stages.
std::size_t share_out(const std::vector<Demand>& demands, double total, std::size_t threads,
                      bool asked, Plan& plan) {
  std::size_t left = threads;
  for (const Demand& demand : demands) {
    const double fair =
        std::ceil((static_cast<double>(threads) * demand.nanoseconds / total) - 0.3);
    std::size_t count = std::min({demand.threads, left, static_cast<std::size_t>(fair)});
    if (!asked) {
      count = std::min(count, static_cast<std::size_t>(demand.divisible_nanoseconds /
                                                       least_lockstep_ns_per_frame));
    }
    plan.threads_of.push_back(std::max<std::size_t>(count, 1));
    left -= plan.threads_of.back() - 1;
  }
  return left;
}

Partition worthwhile_stages(const std::vector<double>& costs, std::size_t fixed, std::size_t most,
                            std::size_t block) {
  Partition best = balance(costs, fixed, 1);
  for (std::size_t stages = 2; stages <= most; ++stages) {
    Partition trial = balance(costs, fixed, stages);
    if (trial.slowest * static_cast<double>(block) < least_stage_ns_per_block) break;
    if (trial.slowest * least_speed_up < best.slowest) best = std::move(trial);
  }
  return best;
}

}  // namespace

Plan make_plan(const Graph& graph, std::size_t threads, std::size_t block) {
  std::vector<Demand> demands;
  double total = 1;
  for (const Vertex& vertex : graph.vertices) {
    total += demands.emplace_back(vertex.node->demand()).nanoseconds;
  }
  const std::vector<Source*> sources = graph.sources();
  const bool live = graph.is_live();
  // With a live source there is nothing to gain until one core is half busy.
  const bool keeps_up = live && total * graph.rate < 0.5e9;
  const bool asked = threads != 0;
  if (!asked) threads = keeps_up ? 1 : usable_cores();

  Plan plan;
  plan.block = choose_block(graph, block, total);
  plan.insist = asked || live;
  const std::size_t stages = share_out(demands, total, threads, asked, plan);
  std::vector<double> costs;
  for (const Unit& unit : graph.units) {
    double& cost = costs.emplace_back();
    for (const std::size_t v : unit.vertices) {
      cost += demands[v].nanoseconds / static_cast<double>(plan.threads_of[v]);
    }
  }
  plan.stage_ends = (asked ? balance(costs, sources.size(), stages)
                           : worthwhile_stages(costs, sources.size(), stages, plan.block))
                        .ends;
  plan.stage_of.resize(graph.vertices.size());
  for (std::size_t u = 0, stage = 0; u < graph.units.size(); ++u) {
    if (u == plan.stage_ends[stage]) ++stage;
    for (const std::size_t v : graph.units[u].vertices) plan.stage_of[v] = stage;
  }
  return plan;
}

std::vector<std::string> Plan::placement() const {
  std::vector<std::string> places;
  std::size_t last_thread = stage_ends.size();
  for (std::size_t v = 0; v < stage_of.size(); ++v) {
    std::string& place = places.emplace_back(
        fmt::format("thread{} {}", threads_of[v] > 1 ? "s" : "", stage_of[v] + 1));
    for (std::size_t t = 1; t < threads_of[v]; ++t) place += fmt::format(", {}", ++last_thread);
  }
  return places;
}

}  // namespace foreflow
