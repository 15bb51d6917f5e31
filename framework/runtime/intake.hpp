#pragma once

#include "framework/graph/graph.hpp"
#include "framework/runtime/faults.hpp"

namespace foreflow {

/// How much of a block each unit has to work on.
struct Batch {
  [[nodiscard]] std::size_t frames_for(std::size_t unit) const {
    return frames_of.empty() ? frames : frames_of[unit];
  }

  std::size_t first_frame = 0;
  std::size_t frames = 0;
  std::optional<Clock::time_point> arrival;
  /// Once a source has ended, the count for each unit: that of its shortest input. Else empty.
  std::vector<std::size_t> frames_of;
};

/// Reads a graph's sources in step, and knows when the graph has ended.
class Intake {
 public:
  /// `first_frame` is how many frames an earlier graph of this run has had. A source that throws
  /// has ended, and is among the `faults`.
  Intake(const Graph& graph, const Environment& environment, Faults& faults,
         std::size_t first_frame);

  /// Reads up to `most` frames. Leaves `batch.frames` 0 if none came in time.
  void read(std::size_t most, Batch& batch);

  /// Counts on from an earlier frame.
  void rewind(std::size_t frame);

  /// True once every sink has lost one of its sources.
  [[nodiscard]] bool exhausted() const { return exhausted_; }
  /// Whether none of the sinks that are still fed will ever lose one.
  [[nodiscard]] bool is_endless() const { return endless_; }
  /// How many frames the longest-lived sink has been sent.
  [[nodiscard]] std::size_t frames() const;
  /// How many frames the longest source has given.
  [[nodiscard]] std::size_t clock() const { return clock_; }
  /// One for each source that was empty, or had frames left which no sink used.
  [[nodiscard]] std::vector<std::string> warnings() const;

 private:
  struct Feed {
    Source* source;
    std::size_t unit;
    std::size_t total;
    bool ended = false;
    bool failed = false;
  };

  std::optional<std::size_t> pull(Feed& feed, std::size_t from, std::size_t to);
  /// Given the sources' entries, fills in each other unit's as the least of its inputs'.
  void spread(std::vector<std::size_t>& counts, std::size_t otherwise) const;
  [[nodiscard]] std::vector<std::size_t> totals() const;
  /// How many sinks depend on no such `source`.
  [[nodiscard]] std::size_t sinks_without(const std::function<bool(const Feed&)>& source) const;
  void take_stock();
  void count_by_unit(Batch& batch);

  const Environment& environment_;
  Faults& faults_;
  std::vector<Feed> feeds_;  ///< those that set the pace come first
  std::vector<std::vector<std::size_t>> inputs_of_;
  std::vector<std::size_t> sinks_;
  std::vector<std::size_t> counts_;
  std::size_t clock_;

  bool ragged_ = false;
  bool exhausted_ = false;
  bool endless_ = false;
};

}  // namespace foreflow
