#include "apps/cli/pages.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "apps/cli/ending.hpp"
#include "apps/cli/printing.hpp"
#include "apps/web/dashboard.hpp"
#include "apps/web/page.hpp"
#include "framework/base/descriptor.hpp"

namespace foreflow::cli {
namespace {

/// A shell puts each command that is typed in a process group of its own. A script that was started
/// from the same terminal shares its own with its commands.
bool was_typed() {
  const bool in_script = tcgetpgrp(STDERR_FILENO) >= 0 && getpgid(getppid()) == getpgrp();
  return isatty(STDERR_FILENO) != 0 && !in_script;
}

bool may_keep_waiting(const std::string& input) {
  std::error_code ignored;
  return input == "-" || std::filesystem::is_fifo(input, ignored);
}

/// So that the other commands of a pipeline can end.
void leave_pipeline() {
  const Descriptor nothing(open("/dev/null", O_RDWR | O_CLOEXEC));
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO}) dup2(nothing.get(), stream);
}

Json ending_json(const Ending::Outcome& outcome, bool is_done, const std::string& reason) {
  return {{"is_done", is_done},
          {"signal", outcome.signal},
          {"error", outcome.error},
          {"reason", reason}};
}

}  // namespace

Pages& Pages::get() {
  // The thread that takes the signals may use it at any time.
  static auto* const pages = new Pages;
  return *pages;
}

Pages::Pages() = default;
Pages::~Pages() = default;

void Pages::open(const std::string& title, const std::string& command_line,
                 const Arguments& arguments) {
  report_ = arguments.report;
  port_ = arguments.serve;
  if (report_.empty() && !port_) return;
  // The other commands make one run of their inputs, or plot only one.
  const std::size_t runs = title == "compare" ? arguments.inputs.size() : 1;
  document_ = std::make_unique<web::Document>(title, command_line, runs);
  // A session begins only once it has its input's first rows.
  if (std::ranges::any_of(arguments.inputs, may_keep_waiting)) serve();
}

web::Dashboard* Pages::serve(Session* session) {
  if (!port_) return nullptr;
  const bool is_first = !dashboard_;
  if (is_first) dashboard_ = std::make_unique<web::Dashboard>(*document_, *port_);
  if (session) dashboard_->attach(shown(*session));
  if (!is_first) return dashboard_.get();
  Ending::get().before_interruption(
      [this](const Ending::Outcome& outcome, const std::string& farewell) {
        document_->set("ending", ending_json(outcome, false, farewell));
        dashboard_->see_off();
      });
  note("Dashboard: " + dashboard_->address() + "\n");
  return dashboard_.get();
}

std::shared_ptr<Observer> Pages::observer(web::Labels labels) {
  if (!document_) return nullptr;
  labels_ = std::move(labels);
  return recorder_ = std::make_shared<web::Recorder>(document_->share(), port_.has_value());
}

void Pages::add(Session& session) {
  if (!document_) return;
  document_->add(
      web::run_json(shown(session), web::Extent::whole, recorder_->bytes(), document_->is_empty()));
  recorder_.reset();
  if (session.is_at_its_limit()) why_finished_ = "--duration has been reached";
  if (session.was_deserted()) why_finished_ = "the reader of its output has left";
}

Json Pages::ending() const {
  return ending_json(Ending::get().outcome(), true, why_finished_);
}

void Pages::write_report() const {
  if (!report_.empty()) Ending::get().write(report_, web::report_page(*document_, ending()));
}

void Pages::close() {
  if (!dashboard_) return;
  document_->set("ending", ending());
  if (Ending::get().is_stopped() || document_->is_empty() || !was_typed())
    return dashboard_->see_off();
  leave_pipeline();
  Ending::get().await_signal(
      [] { note("The dashboard goes on showing the results. Ctrl-C ends it.\n"); });
}

}  // namespace foreflow::cli
