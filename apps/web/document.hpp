#pragma once

#include <mutex>

#include "framework/runtime/json.hpp"

namespace foreflow::web {

/// The finished results of one command, within a budget: what a report holds, and what the
/// dashboard shows beside the run that is going on. Any thread may read it.
class Document {
 public:
  /// It is to have `runs` of them, one for each input.
  Document(const std::string& title, const std::string& command, std::size_t runs);

  /// What the numbers of the next run may take; 0 if there is only room for its tables.
  [[nodiscard]] std::size_t share() const;
  void add(const Json& run);
  /// Adds something about the command as a whole.
  void set(const std::string& key, Json value);

  [[nodiscard]] bool is_empty() const;
  /// Grows with each change.
  [[nodiscard]] std::size_t revision() const;
  /// Without the runs before `first_run`.
  [[nodiscard]] std::string json(std::size_t first_run = 0) const;

 private:
  std::size_t expected_runs_;
  mutable std::mutex mutex_;
  Json head_;
  std::vector<std::string> runs_;
  std::size_t bytes_ = 0;
  std::size_t revision_ = 1;
};

}  // namespace foreflow::web
