#pragma once

#include <condition_variable>
#include <mutex>
#include <set>

#include "framework/io/transaction.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::cli {

/// How the process ends, and what it leaves on disk. docs/endings.md has the rules.
///
/// Work on stored input is all or nothing: its results are drafts until `commit`, and a signal
/// removes them and ends the process on the spot. Once input that cannot be read again has been
/// taken in, a signal only stops the run, and each result is kept whatever becomes of the others.
class Ending {
 public:
  /// What has gone against the command so far. Each is empty if there is none.
  struct Outcome {
    std::string error;   ///< the last
    std::string signal;  ///< its name
  };

  /// The first call takes over the signals, and must come before any thread is started.
  static Ending& get();

  /// For the sessions that `run` is given.
  [[nodiscard]] const std::shared_ptr<Transaction>& transaction() const { return transaction_; }
  [[nodiscard]] const StopFlags& flags() const { return flags_; }

  /// Calls `work`, which runs `session`. Throws its failure only if its results do not stand.
  void run(Session& session, const std::function<void()>& work);
  /// For work on a stream that has no session. From here on, a signal only sets the `flags`.
  void keep_results();
  /// Calls `work`. Throws its failure only if nothing irreplaceable is at stake.
  void attempt(const std::function<void()>& work);
  /// Adds a result to those of the sinks.
  void write(const std::string& path, std::string_view content);
  void commit();
  /// The same for a job that goes on. If it is interrupted, `farewell` says what it has left.
  void commit_so_far(const std::string& farewell);

  /// Whether a signal has asked that nothing more be run.
  [[nodiscard]] bool is_stopped() const { return flags_.hurried; }

  /// Prints an error, unless it has been printed before.
  void tell(const std::string& error);
  /// The same; the first sets the exit status.
  void complain(const std::exception& error);
  /// Removes any drafts, and returns the exit status.
  int conclude();

  [[nodiscard]] Outcome outcome();
  using LastWords = std::function<void(const Outcome&, const std::string& farewell)>;
  /// They are called, on another thread, before a signal ends the process.
  void before_interruption(LastWords last_words);
  /// After `conclude`: waits for a signal, which then changes nothing. `announce` is called once
  /// that holds.
  void await_signal(const std::function<void()>& announce);

 private:
  Ending();
  void on_signal(int number);
  void attach(Session* session);

  std::shared_ptr<Transaction> transaction_ = std::make_shared<Transaction>();
  StopFlags flags_;
  bool irreplaceable_ = false;
  std::size_t frames_ = 0;

  std::mutex mutex_;  ///< for the rest
  Session* session_ = nullptr;
  bool keeping_ = false;  ///< There are results that a signal must not throw away.
  bool writing_ = false;
  Clock::time_point patience_ends_ = Clock::time_point::max();
  std::string farewell_ = "earlier results are as they were";
  std::set<std::string> told_;
  int status_ = 0;
  Outcome outcome_;
  LastWords last_words_;
  bool awaiting_signal_ = false;
  std::condition_variable signalled_;
};

}  // namespace foreflow::cli
