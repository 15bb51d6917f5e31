#pragma once

#include "framework/graph/graph.hpp"
#include "framework/runtime/faults.hpp"

namespace foreflow {

/// How far faults reach. A node that has failed halts, and so does every filter that depends on it;
/// their outputs are missing from then on. The rest go on while some sink still has a use for them.
class Damage {
 public:
  static constexpr std::size_t never = SIZE_MAX;

  Damage(const Graph& graph, const Faults& faults) : graph_(graph), faults_(faults) {}

  /// Takes in any faults that are new. Without any, this costs one load.
  void update() {
    if (faults_.revision() != revision_) [[unlikely]]
      assess();
  }

  [[nodiscard]] bool any() const { return !halts_.empty(); }
  /// The first frame that a unit does not run, if there is `any` damage.
  [[nodiscard]] std::size_t halt_of(std::size_t unit) const { return halts_[unit]; }
  /// The first frame that is of no use to any sink.
  [[nodiscard]] std::size_t end() const { return end_; }

 private:
  void assess();

  const Graph& graph_;
  const Faults& faults_;
  std::size_t revision_ = 0;
  std::vector<std::size_t> halts_;
  std::size_t end_ = never;
};

}  // namespace foreflow
