#include "apps/cli/supervisor.hpp"

#include <boost/asio/post.hpp>

#include "apps/cli/ending.hpp"
#include "apps/cli/file_watch.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/web/dashboard.hpp"

namespace foreflow::cli {
namespace {

/// Its members belong to the event loop's thread. It reaches the nodes only through the session's
/// tasks, which send their results back.
class Supervisor {
 public:
  Supervisor(Session& session, const Arguments& arguments)
      : session_(session),
        live_(session.is_live()),
        expected_frames_(session.expected_frames()),
        dashboard_(Pages::get().serve(&session)) {
    if (takes_stdout(session.graph().files) && isatty(STDOUT_FILENO) != 0) status_.hide();
    if (arguments.watch) watch_.watch(session.graph().graph_files);
    graph_file_ = session.graph().graph_files.front();
    loop_.start([this] { on_tick(); });
  }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() {
    loop_.stop();
    if (dashboard_) dashboard_->detach();
  }

 private:
  /// The run may well outlive them.
  void show_failures() {
    std::vector<std::string> failures = session_.failures();
    if (failures == failures_) return;
    failures_ = std::move(failures);
    status_.show("");
    for (const std::string& failure : failures_) Ending::get().tell(failure);
  }

  void on_tick() {
    show_failures();
    if (watch_.changed()) session_.post([this](Session& session) { reload(session); });
    if (!status_.is_visible()) return;
    if (!live_ && expected_frames_ > 0) {
      status_.show_progress(static_cast<double>(session_.frames_read()) /
                            static_cast<double>(expected_frames_.value_or(1)));
    } else if (!std::exchange(asked_, true)) {
      session_.post([this](Session& session) {
        boost::asio::post(loop_.io(), [this, summary = session.summary()] {
          asked_ = false;
          if (live_ || summary.seconds > 0.5) status_.show(live_view(summary));
        });
      });
    }
  }

  void reload(Session& session) {
    std::string message = "reloaded " + graph_file_;
    std::string problem;
    try {
      session.reload(Description::from_file(graph_file_));
    } catch (const Refusal& refusal) {
      problem = refusal.what();
      message = problem + "\nthe old graph is still running";
    }
    boost::asio::post(loop_.io(), [this, message, problem, files = session.graph().graph_files] {
      watch_.watch(files);
      if (dashboard_) dashboard_->set_notice(problem.empty() ? "" : message);
      status_.show("");
      note(message + "\n");
    });
  }

  Session& session_;
  bool live_;
  std::optional<std::size_t> expected_frames_;
  web::Dashboard* dashboard_;
  std::string graph_file_;
  StatusLines status_;
  FileWatch watch_;
  std::vector<std::string> failures_;
  bool asked_ = false;
  web::EventLoop loop_;
};

}  // namespace

RunOptions run_options(const Arguments& arguments, const web::Labels& labels) {
  RunOptions options = arguments.run;
  options.real_time = arguments.serve.has_value();
  options.observer = Pages::get().observer(labels);
  options.timed = arguments.profile;
  options.transaction = Ending::get().transaction();
  return options;
}

void supervise(Session& session, const Arguments& arguments) {
  try {
    Ending::get().run(session, [&] {
      const Supervisor supervisor(session, arguments);
      session.run();
    });
  } catch (const std::exception&) {
    if (arguments.serve) Pages::get().add(session);  // It may show what went wrong.
    throw;
  }
}

}  // namespace foreflow::cli
