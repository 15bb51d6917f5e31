#include "framework/runtime/intake.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "framework/base/text.hpp"
namespace foreflow {
namespace {

/// For each unit, the other units that feed it.
std::vector<std::vector<std::size_t>> inputs_of_units(const Graph& graph) {
  std::vector<std::size_t> unit_of(graph.vertices.size());
  for (std::size_t u = 0; u < graph.units.size(); ++u) {
    for (const std::size_t v : graph.units[u].vertices) unit_of[v] = u;
  }
  std::vector<std::vector<std::size_t>> inputs(graph.units.size());
  for (std::size_t v = 0; v < graph.vertices.size(); ++v) {
    for (const Wire& wire : std::views::join(graph.vertices[v].wires)) {
      if (unit_of[wire.vertex] != unit_of[v]) inputs[unit_of[v]].push_back(unit_of[wire.vertex]);
    }
  }
  return inputs;
}

}  // namespace

Intake::Intake(const Graph& graph, const Environment& environment, Faults& faults,
               std::size_t first_frame)
    : environment_(environment),
      faults_(faults),
      inputs_of_(inputs_of_units(graph)),
      counts_(graph.units.size()),
      clock_(first_frame) {
  std::set<std::size_t> unread;
  for (std::size_t u = 0; u < graph.units.size(); ++u) {
    for (const std::size_t v : graph.units[u].vertices) {
      Node* node = graph.vertices[v].node.get();
      if (auto* source = dynamic_cast<Source*>(node)) feeds_.push_back({source, u, first_frame});
      if (node->role() == Role::sink) sinks_.push_back(u);
    }
    unread.insert(u);
    for (const std::size_t input : inputs_of_[u]) unread.erase(input);
  }
  if (sinks_.empty()) sinks_.assign_range(unread);
  std::ranges::stable_sort(feeds_, std::greater{},
                           [](const Feed& feed) { return feed.source->supply(); });
  take_stock();
}

std::optional<std::size_t> Intake::pull(Feed& feed, std::size_t from, std::size_t to) {
  const Output& out = *feed.source->declared.outputs.front();
  std::optional<std::size_t> count;
  try {
    count = feed.source->read({out[from].data(), (to - from) * out.width});
  } catch (...) {
    faults_.add(Fault::current(*feed.source, feed.total));
    feed.failed = true;
    count = 0;
  }
  feed.total += count.value_or(0);
  if (count == 0) {
    feed.ended = ragged_ = true;
    take_stock();
  }
  return count;
}

void Intake::read(std::size_t most, Batch& batch) {
  batch.first_frame = clock_;
  batch.frames = 0;
  for (Feed& feed : feeds_) {
    std::size_t count = 0;
    if (batch.frames == 0 && !feed.ended) {  // The first to deliver decides the block's length.
      if (exhausted_ && feed.source->supply() != Source::Supply::stored) continue;
      const auto first = pull(feed, 0, most);
      if (!first) return;
      batch.frames = count = *first;
      batch.arrival = feed.source->arrival();
    }
    while (count < batch.frames && !feed.ended) {
      const auto more = pull(feed, count, batch.frames);
      count += more.value_or(0);
      if (!more && (environment_.stopping || environment_.failed)) feed.ended = ragged_ = true;
    }
    counts_[feed.unit] = count;
  }
  clock_ += batch.frames;
  if (ragged_) count_by_unit(batch);
}

/// Once a source has ended, units have different numbers of frames.
void Intake::count_by_unit(Batch& batch) {
  for (const Feed& feed : feeds_) {
    if (feed.total <= batch.first_frame) counts_[feed.unit] = 0;
  }
  spread(counts_, batch.frames);
  if (exhausted_) {  // What a filter has learned by the end must not depend on the block's length.
    std::size_t used = 0;
    for (const std::size_t sink : sinks_) used = std::max(used, counts_[sink]);
    for (std::size_t& count : counts_) count = std::min(count, used);
  }
  batch.frames_of = counts_;
}

void Intake::rewind(std::size_t frame) {
  clock_ = frame;
  for (Feed& feed : feeds_) feed.total = frame;
}

void Intake::spread(std::vector<std::size_t>& counts, std::size_t otherwise) const {
  for (std::size_t u = feeds_.size(); u < counts.size(); ++u) {
    counts[u] = otherwise;
    for (const std::size_t input : inputs_of_[u]) counts[u] = std::min(counts[u], counts[input]);
  }
}

std::size_t Intake::sinks_without(const std::function<bool(const Feed&)>& source) const {
  std::vector<std::size_t> free(counts_.size());
  for (const Feed& feed : feeds_) free[feed.unit] = source(feed) ? 0 : 1;
  spread(free, !feeds_.empty() && std::ranges::all_of(feeds_, source) ? 0 : 1);
  return static_cast<std::size_t>(
      std::ranges::count_if(sinks_, [&](std::size_t sink) { return free[sink] != 0; }));
}

void Intake::take_stock() {
  const std::size_t fed = sinks_without(&Feed::ended);
  exhausted_ = fed == 0;
  endless_ = fed > 0 && fed == sinks_without([](const Feed& feed) {
                          return feed.source->supply() != Source::Supply::endless;
                        });
}

std::vector<std::size_t> Intake::totals() const {
  std::vector<std::size_t> totals(counts_.size());
  for (const Feed& feed : feeds_) totals[feed.unit] = feed.total;
  spread(totals, clock_);
  return totals;
}

std::size_t Intake::frames() const {
  const std::vector<std::size_t> total = totals();
  std::size_t longest = 0;
  for (const std::size_t sink : sinks_) longest = std::max(longest, total[sink]);
  return longest;
}

std::vector<std::string> Intake::warnings() const {
  const std::vector<std::size_t> total = totals();
  std::vector<std::optional<std::size_t>> used(total.size());
  for (const std::size_t sink : sinks_) used[sink] = total[sink];
  for (std::size_t u = used.size(); u-- > 0;) {
    for (const std::size_t input : inputs_of_[u]) used[input] = std::max(used[input], used[u]);
  }
  std::vector<std::string> warnings;
  for (const Feed& feed : feeds_) {
    if (feed.ended && !feed.failed && feed.total == 0 && !environment_.stopping) {
      warnings.push_back(quote(feed.source->context.name) + " is empty: it gave no frames");
    }
    const std::size_t frames = used[feed.unit].value_or(feed.total);
    if (frames == feed.total || feed.source->supply() == Source::Supply::endless) continue;
    warnings.push_back(fmt::format("{} was cut off after {} frames, because a shorter source ended",
                                   quote(feed.source->context.name), frames));
  }
  return warnings;
}

}  // namespace foreflow
