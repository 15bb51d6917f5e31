#pragma once

#include <deque>
#include <mutex>
#include <string>

namespace foreflow::table {

/// Carries a table's time columns, which are text, from its source to a sink, one entry per frame.
class Labels {
 public:
  void push(std::string cells) {
    const std::scoped_lock lock(mutex_);
    waiting_.push_back(std::move(cells));
  }

  std::string pop() {
    const std::scoped_lock lock(mutex_);
    if (waiting_.empty()) return "";
    std::string cells = std::move(waiting_.front());
    waiting_.pop_front();
    return cells;
  }

  /// Like each entry, CSV cells that each end in a comma. Empty if the table has no time column.
  std::string header;
  bool has_source = false;
  bool has_sink = false;

 private:
  std::mutex mutex_;
  std::deque<std::string> waiting_;
};

}  // namespace foreflow::table
