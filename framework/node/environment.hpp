#pragma once

#include <map>
#include <memory>
#include <string>
#include <typeindex>

#include "framework/base/patience.hpp"

namespace foreflow {

class Transaction;

/// What the nodes of one run have in common. It outlasts reloads of the graph.
class Environment : public StopFlags {
 public:
  /// An object through which two nodes share what is not a stream of numbers. It is made by the
  /// first to ask. Not for use while frames are flowing.
  template <class T>
  std::shared_ptr<T> shared(const std::string& name) {
    std::shared_ptr<void>& slot = shared_[{typeid(T), name}];
    if (!slot) slot = std::make_shared<T>();
    return std::static_pointer_cast<T>(slot);
  }

  /// Some source cannot be read again, so sinks write in place and keep what they have.
  bool irreplaceable = false;
  /// Some source keeps its own time, and does not wait for the graph.
  bool live = false;
  /// Where sinks open their files.
  std::shared_ptr<Transaction> transaction;
  /// Someone will ask for plots, so nodes keep what those need.
  bool observed = false;
  /// The most frames that a node is handed at once.
  std::size_t block = 0;

 private:
  std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>> shared_;
};

}  // namespace foreflow
