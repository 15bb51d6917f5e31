#include "apps/cli/ending.hpp"

#include <csignal>
#include <thread>

#include "apps/cli/printing.hpp"
#include "framework/io/destination.hpp"
#include "framework/io/output_file.hpp"

namespace foreflow::cli {
namespace {

constexpr int signal_status = 128;

const char* name_of(int signal) {
  if (signal == SIGHUP) return "SIGHUP";
  return signal == SIGINT ? "SIGINT" : "SIGTERM";
}

}  // namespace

Ending& Ending::get() {
  static auto* const ending = new Ending;  // Its thread outlives `main`.
  return *ending;
}

Ending::Ending() {
  // Both then come back as errors from `write`, which are reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  struct sigaction hang_up{};
  sigaction(SIGHUP, nullptr, &hang_up);
  if (hang_up.sa_handler != SIG_IGN) sigaddset(&signals, SIGHUP);  // as it is under nohup
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([this, signals] {
    for (int number = 0; sigwait(&signals, &number) == 0;) on_signal(number);
  }).detach();
}

void Ending::on_signal(int number) {
  const std::scoped_lock lock(mutex_);
  outcome_.signal = name_of(number);
  if (awaiting_signal_) return signalled_.notify_one();
  const std::string interruption = "interrupted by " + outcome_.signal;
  patience_ends_ = std::min(patience_ends_, Clock::now() + std::chrono::seconds(1));
  const bool impatient = Clock::now() > patience_ends_;
  if (session_ && session_->is_open_ended()) {
    impatient ? session_->abort() : session_->stop();
  } else if (session_ && keeping_) {  // on a stored input that came after a stream
    session_->abort();
    note(interruption + "\n");
    status_ = signal_status + number;
  } else if (!keeping_ || (impatient && !writing_)) {
    if (const auto for_good = transaction_->abandon()) {
      note(interruption + "; " + farewell_ + "\n");
      if (last_words_) last_words_(outcome_, farewell_);
      _exit(signal_status + number);
    }
  }
  flags_.hurried = true;
  flags_.failed = impatient;
}

void Ending::attach(Session* session) {
  const std::scoped_lock lock(mutex_);
  if (session_ && session_->is_open_ended()) keeping_ = true;
  session_ = session;
  if (session && flags_.hurried) session->stop();
}

void Ending::run(Session& session, const std::function<void()>& work) {
  attach(&session);
  std::exception_ptr failure;
  try {
    work();
  } catch (const std::exception& error) {
    failure = std::current_exception();
    complain(error);
  }
  attach(nullptr);
  if (failure && !session.results_stand()) std::rethrow_exception(failure);
  for (const std::string& error : session.summary().errors) tell(error);
  irreplaceable_ = irreplaceable_ || session.is_irreplaceable();
  frames_ += session.frames_read();
}

void Ending::keep_results() {
  const std::scoped_lock lock(mutex_);
  keeping_ = true;
}

void Ending::attempt(const std::function<void()>& work) {
  try {
    work();
  } catch (const std::exception& error) {
    if (!irreplaceable_) throw;
    complain(error);
  }
}

void Ending::write(const std::string& path, std::string_view content) {
  if (irreplaceable_ && frames_ == 0 && Destination(path).holds_earlier_file()) return;
  {
    const std::scoped_lock lock(mutex_);
    writing_ = true;
  }
  attempt([&] {
    try {
      OutputFile file(path, transaction_.get(), flags_);
      file.write(content);
      file.close();
    } catch (const OutputClosed&) {
      return;
    }
    if (irreplaceable_) transaction_->commit();
  });
}

void Ending::commit() {
  attempt([this] { transaction_->commit(); });
}

void Ending::commit_so_far(const std::string& farewell) {
  const std::scoped_lock lock(mutex_);
  transaction_->commit(false);
  farewell_ = farewell;
}

void Ending::tell(const std::string& error) {
  {
    const std::scoped_lock lock(mutex_);
    if (!told_.insert(error).second) return;
    outcome_.error = error;
  }
  note(error + "\n");
}

void Ending::complain(const std::exception& error) {
  tell(message_of(error));
  const std::scoped_lock lock(mutex_);
  if (status_ == 0) status_ = dynamic_cast<const Refusal*>(&error) ? 2 : 1;
}

int Ending::conclude() {
  transaction_->roll_back();
  const std::scoped_lock lock(mutex_);
  return status_;
}

Ending::Outcome Ending::outcome() {
  const std::scoped_lock lock(mutex_);
  return outcome_;
}

void Ending::before_interruption(LastWords last_words) {
  const std::scoped_lock lock(mutex_);
  last_words_ = std::move(last_words);
}

void Ending::await_signal(const std::function<void()>& announce) {
  std::unique_lock lock(mutex_);
  awaiting_signal_ = true;
  announce();
  signalled_.wait(lock, [this] { return !outcome_.signal.empty(); });
}

}  // namespace foreflow::cli
