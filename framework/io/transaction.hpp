#pragma once

#include <list>
#include <mutex>

#include "framework/io/draft.hpp"

namespace foreflow {

/// The drafts of one job, which replace their earlier files together or not at all. Any thread may
/// use it.
class Transaction {
 public:
  /// A new draft, open for writing. `name` is the user's for `destination`.
  Descriptor draft(const std::string& name, const std::filesystem::path& destination);

  /// Removes the latest draft of this name.
  void discard(const std::string& name);

  /// Removes the drafts whether it succeeds or not.
  void commit(bool last = true);
  void roll_back();

  /// For a thread that is about to end the process: rolls back, and holds off every other thread
  /// with the lock that it returns. Returns no lock if it has come too late for the `last` commit.
  [[nodiscard]] std::unique_lock<std::mutex> abandon();

 private:
  std::mutex mutex_;
  std::list<Draft> drafts_;
  bool committed_ = false;
};

}  // namespace foreflow
