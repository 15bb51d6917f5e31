#include "framework/io/transaction.hpp"

#include <fcntl.h>

#include <algorithm>

#include "framework/io/destination.hpp"

namespace foreflow {

Descriptor Transaction::draft(const std::string& name, const std::filesystem::path& destination) {
  const std::scoped_lock lock(mutex_);
  Descriptor copy(fcntl(drafts_.emplace_front(name, destination).descriptor(), F_DUPFD_CLOEXEC, 0));
  if (!copy) fail_to_write(name);
  return copy;
}

void Transaction::discard(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(drafts_, name, &Draft::name);
  if (found != drafts_.end()) drafts_.erase(found);
}

void Transaction::commit(bool last) {
  const std::scoped_lock lock(mutex_);
  std::list<Draft> drafts = std::exchange(drafts_, {});
  for (Draft& draft : drafts) draft.stage();
  committed_ = last;
  for (Draft& draft : drafts) draft.publish();
}

void Transaction::roll_back() {
  const std::scoped_lock lock(mutex_);
  drafts_.clear();
}

std::unique_lock<std::mutex> Transaction::abandon() {
  std::unique_lock lock(mutex_);
  if (committed_) return {};
  drafts_.clear();
  return lock;
}

}  // namespace foreflow
