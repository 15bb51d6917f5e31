#include "framework/io/table/labels.hpp"

namespace foreflow::table {

std::shared_ptr<Labels> Labels::of(const Text& time_from, Environment& environment) {
  if (!time_from.given()) {
    const auto& all = environment.shared<Tables>("")->labels;
    return all.empty() ? std::make_shared<Labels>() : all.front();
  }
  auto labels = environment.shared<Labels>(time_from);
  if (!labels->has_source)
    refuse(time_from.where(), "'time_from' must name a 'csv_in' node, and {} is none",
           quote(*time_from));
  return labels;
}

std::shared_ptr<Labels::Queue> Labels::subscribe(Want want, const Environment& environment) {
  if (header.empty()) return nullptr;
  most_wanted_ = std::max(most_wanted_, want);
  // Only a sink that has ended can fall this far behind.
  auto queue = std::make_shared<Queue>(2 * limits::blocks_in_flight *
                                       std::max<std::size_t>(environment.block, 1024));
  queues_.push_back(queue);
  return queue;
}

}  // namespace foreflow::table
