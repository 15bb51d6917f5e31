#include "framework/threads/crew.hpp"

#include "framework/base/flush_to_zero.hpp"

namespace foreflow {

Crew::Crew(std::size_t members, bool insist) : begun_(members), insist_(insist) {
  for (std::size_t m = 0; m < members; ++m) members_.emplace_back(members);
  for (std::size_t m = 1; m < members; ++m) threads_.emplace_back(&Crew::serve, this, m);
}

Crew::~Crew() {
  end_shift(0);
  closing_ = true;
  begun_.publish();
  begun_.bell.ring();
  for (std::thread& thread : threads_) thread.join();
}

bool Crew::begin_shift(std::function<void(std::size_t)> work) {
  work_ = std::move(work);
  shift_began_ = std::chrono::steady_clock::now();
  return insist_ || pacer_.parallel();
}

void Crew::end_shift(std::size_t rounds) {
  begun_.bell.ring();
  for (std::size_t m = 1; m < size(); ++m) await(members_[m].done, members_.front().round);
  pacer_.record(rounds, std::chrono::steady_clock::now() - shift_began_);
}

void Crew::begin_round() {
  ++members_.front().round;
  begun_.publish();
}

void Crew::receive(std::size_t member) {
  if (member == 0) begun_.bell.ring();
  if (member + 1 < size()) await(members_[member + 1].handed, members_[member].round);
}

void Crew::await(Counter& counter, std::size_t count) {
  counter.bell.wait_until([&] { return counter.count.load(std::memory_order_acquire) >= count; });
}

void Crew::serve(std::size_t member) {
  const FlushToZero flush_to_zero;
  while (true) {
    await(begun_, ++members_[member].round);
    if (closing_) return;
    work_(member);
    members_[member].done.publish();
    members_[member].handed.bell.ring();
    members_[member].done.bell.ring();
  }
}

}  // namespace foreflow
