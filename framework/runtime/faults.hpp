#pragma once

#include <atomic>
#include <exception>
#include <functional>
#include <mutex>
#include <set>
#include <vector>

#include "framework/node/node.hpp"

namespace foreflow {

/// A node that could not go on.
struct Fault {
  /// From the exception being handled. A `FrameFault` counts from `first_frame`; anything else
  /// happened at `reached` frames after it.
  static Fault current(Node& node, std::size_t first_frame = 0, std::size_t reached = 0);

  Node* node = nullptr;   ///< null if the run as a whole is at fault
  std::size_t frame = 0;  ///< the first for which the node has no result
  /// A `Refusal`, or a `Failure` that names the node. Null if nothing is wrong, as when a sink's
  /// reader has left.
  std::exception_ptr cause{};
  std::string message{};
  bool of_samples = false;  ///< The node was given, or came to, numbers that it cannot take.
  bool excused = false;     ///< It will be mended after this block, and ends nothing.
};

/// Where the threads of a run put the faults that they meet.
class Faults {
 public:
  /// `on_fault` is called for each that is not excused, on the thread that met it.
  explicit Faults(std::function<void(const Fault&)> on_fault = nullptr)
      : on_fault_(std::move(on_fault)) {}

  void add(Fault fault);
  /// From now on the faults of these nodes are excused, but for those of the outside world. They
  /// must be at rest.
  void excuse(std::set<const Node*> nodes) { excused_ = std::move(nodes); }
  /// Lets the nodes of the faults that `mended` picks run again. They must be at rest.
  void forget(const std::function<bool(const Fault&)>& mended);

  [[nodiscard]] std::vector<Fault> list() const;
  /// Changes whenever the list does.
  [[nodiscard]] std::size_t revision() const { return revision_.load(std::memory_order_acquire); }

 private:
  std::function<void(const Fault&)> on_fault_;
  std::set<const Node*> excused_;
  mutable std::mutex mutex_;
  std::vector<Fault> faults_;
  std::atomic<std::size_t> revision_ = 0;
};

}  // namespace foreflow
