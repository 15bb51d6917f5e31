#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

namespace foreflow::table {

/// Carries a table's time columns, which are text, from its source to sinks, one entry per frame.
class Labels {
 public:
  /// The entries that one sink has yet to write.
  class Queue {
   public:
    explicit Queue(std::size_t capacity) : capacity_(capacity) {}

    void push(const std::string& cells) {
      const std::scoped_lock lock(mutex_);
      if (waiting_.size() < capacity_) waiting_.push_back(cells);
    }

    std::string pop() {
      const std::scoped_lock lock(mutex_);
      if (waiting_.empty()) return "";
      std::string cells = std::move(waiting_.front());
      waiting_.pop_front();
      return cells;
    }

   private:
    std::size_t capacity_;
    std::mutex mutex_;
    std::deque<std::string> waiting_;
  };

  /// Not for use while frames are flowing. Only a sink that has ended can fall `capacity` behind.
  std::shared_ptr<Queue> subscribe(std::size_t capacity) {
    auto queue = std::make_shared<Queue>(capacity);
    queues_.push_back(queue);
    return queue;
  }

  [[nodiscard]] bool is_wanted() const { return !queues_.empty(); }

  void push(const std::string& cells) {
    for (const auto& subscriber : queues_) {
      if (const auto queue = subscriber.lock()) queue->push(cells);
    }
  }

  /// Like each entry, CSV cells that each end in a comma. Empty if the table has no time column.
  std::string header;
  bool has_source = false;

 private:
  std::vector<std::weak_ptr<Queue>> queues_;
};

}  // namespace foreflow::table
