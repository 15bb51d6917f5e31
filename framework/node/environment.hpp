#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <string>
#include <typeindex>

namespace foreflow {

/// What the nodes of one run have in common. It outlasts reloads of the graph.
class Environment {
 public:
  /// An object through which two nodes share what is not a stream of numbers. It is made by the
  /// first to ask. Not for use while frames are flowing.
  template <class T>
  std::shared_ptr<T> shared(const std::string& name) {
    std::shared_ptr<void>& slot = shared_[{typeid(T), name}];
    if (!slot) slot = std::make_shared<T>();
    return std::static_pointer_cast<T>(slot);
  }

  /// Sources are to stop waiting; what has been read is still delivered.
  std::atomic<bool> stopping = false;
  /// The run has failed, so sinks are to stop waiting too.
  std::atomic<bool> failed = false;
  /// Some source cannot be read again, so sinks keep what they have whatever happens.
  bool irreplaceable = false;
  /// Someone will ask for plots, so nodes keep what those need.
  bool observed = false;
  /// The most frames that a node is handed at once.
  std::size_t block = 0;

 private:
  std::map<std::pair<std::type_index, std::string>, std::shared_ptr<void>> shared_;
};

}  // namespace foreflow
