#pragma once

#include <deque>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "framework/io/table/timeline.hpp"
#include "framework/node/node.hpp"

namespace foreflow::table {

class Reader;

/// Carries a table's times, which are text, from its source to sinks, one entry per frame.
class Labels {
 public:
  /// What a sink needs to know. Each costs more than the one before.
  enum class Want : std::uint8_t { absence, cells, moment };

  struct Entry {
    bool absent = false;  ///< The frame stands for a row that the table lacks.
    std::string cells{};  ///< CSV, with a comma after each
    std::shared_ptr<const Moment> moment{};
  };

  /// The entries that one sink has yet to take.
  class Queue {
   public:
    explicit Queue(std::size_t capacity) : capacity_(capacity) {}

    void push(const Entry& entry) {
      const std::scoped_lock lock(mutex_);
      if (waiting_.size() < capacity_) waiting_.push_back(entry);
    }

    Entry pop() {
      const std::scoped_lock lock(mutex_);
      if (waiting_.empty()) return {};
      Entry entry = std::move(waiting_.front());
      waiting_.pop_front();
      return entry;
    }

   private:
    std::size_t capacity_;
    std::mutex mutex_;
    std::deque<Entry> waiting_;
  };

  /// Those of the table that a sink's `time_from` names or, failing that, of the graph's first
  /// table. Refuses a name that is no table's.
  static std::shared_ptr<Labels> of(const Text& time_from, Environment& environment);

  /// Null if the table has no times. Not for use while frames are flowing.
  std::shared_ptr<Queue> subscribe(Want want, const Environment& environment);

  [[nodiscard]] bool is_wanted() const { return !queues_.empty(); }
  [[nodiscard]] bool wants(Want want) const { return most_wanted_ >= want; }

  void push(const Entry& entry) {
    for (const auto& subscriber : queues_) {
      if (const auto queue = subscriber.lock()) queue->push(entry);
    }
  }

  // Like an entry's cells. They are empty if the table has no such columns.
  std::string header;
  std::string stamp_header;
  std::vector<std::string> columns;  ///< the name of each channel; empty where it has none
  bool has_source = false;
  const Reader* reader = nullptr;  ///< the source's own, for when no frames are flowing

 private:
  std::vector<std::weak_ptr<Queue>> queues_;
  Want most_wanted_ = Want::absence;
};

/// The tables of a graph.
struct Tables {
  std::vector<std::shared_ptr<Labels>> labels;
};

}  // namespace foreflow::table
