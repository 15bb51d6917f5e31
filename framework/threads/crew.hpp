#pragma once

#include <deque>
#include <functional>
#include <thread>
#include <vector>

#include "framework/threads/doorbell.hpp"
#include "framework/threads/pacer.hpp"

namespace foreflow {

/// Threads that work through rounds in lockstep, each handing a result to the one before it.
/// Member 0 is the caller, who starts each round.
class Crew {
 public:
  /// Unless `insist`, the caller works shifts alone while the clock says that this is faster.
  Crew(std::size_t members, bool insist);
  Crew(const Crew&) = delete;
  Crew& operator=(const Crew&) = delete;
  ~Crew();

  [[nodiscard]] std::size_t size() const { return members_.size(); }

  /// `work(member)` is one round of each other member. Returns whether they are to work this shift.
  bool begin_shift(std::function<void(std::size_t)> work);
  /// Waits until every member is idle.
  void end_shift(std::size_t rounds);

  void begin_round();
  /// Says that this member's result for the round is ready.
  void hand_down(std::size_t member) { members_[member].handed.publish(); }
  /// Waits for the result of the next member, if there is one.
  void receive(std::size_t member);

 private:
  struct Counter {
    explicit Counter(std::size_t threads) : bell(threads) {}
    /// A sleeper learns of it only at the next ring. Ringing waits for the store to reach the other
    /// core, so it is put off until this thread would wait anyway.
    void publish() { count.store(++published, std::memory_order_release); }
    Doorbell bell;
    alignas(cache_line) std::atomic<std::size_t> count = 0;
    alignas(cache_line) std::size_t published = 0;
  };
  struct Member {
    explicit Member(std::size_t threads) : handed(threads), done(threads) {}
    Counter handed;
    Counter done;
    std::size_t round = 0;
  };

  static void await(Counter& counter, std::size_t count);
  void serve(std::size_t member);

  Counter begun_;
  std::deque<Member> members_;
  std::function<void(std::size_t)> work_;
  bool insist_;
  std::atomic<bool> closing_ = false;
  Pacer pacer_;
  std::chrono::steady_clock::time_point shift_began_;
  std::vector<std::thread> threads_;
};

}  // namespace foreflow
