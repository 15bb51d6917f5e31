#include "apps/cli/supervisor.hpp"

#include <fmt/ranges.h>
#include <boost/asio/post.hpp>

#include "apps/cli/ending.hpp"
#include "apps/cli/event_loop.hpp"
#include "apps/cli/file_watch.hpp"
#include "apps/cli/files.hpp"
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
      : session_(session), live_(session.is_live()), expected_frames_(session.expected_frames()) {
    if (takes_stdout(session.graph().files) && isatty(STDOUT_FILENO) != 0) status_.hide();
    if (arguments.watch) watch_.watch(session.graph().graph_files);
    if (arguments.serve) {
      dashboard_.emplace(loop_.io(), session, *arguments.serve);
      note("Dashboard: " + dashboard_->address() + "\n");
    }
    graph_file_ = session.graph().graph_files.front();
    loop_.start([this] { on_tick(); });
  }
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() { loop_.stop(); }

 private:
  /// The run may well outlive them.
  void show_failures() {
    std::vector<std::string> failures = session_.failures();
    if (failures == failures_) return;
    failures_ = std::move(failures);
    status_.show("");
    for (const std::string& failure : failures_) Ending::get().tell(failure);
    if (dashboard_) dashboard_->set_notice(fmt::to_string(fmt::join(failures_, "\n")));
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
      if (dashboard_) dashboard_->set_notice(problem);
      status_.show("");
      note(message + "\n");
    });
  }

  Session& session_;
  bool live_;
  std::optional<std::size_t> expected_frames_;
  std::string graph_file_;
  StatusLines status_;
  FileWatch watch_;
  std::vector<std::string> failures_;
  bool asked_ = false;
  EventLoop loop_;
  std::optional<web::Dashboard> dashboard_;
};

}  // namespace

RunOptions run_options(const Arguments& arguments) {
  RunOptions options = arguments.run;
  options.real_time = arguments.serve.has_value();
  options.observed = arguments.serve || !arguments.report.empty();
  options.timed = options.observed || arguments.profile;
  options.transaction = Ending::get().transaction();
  return options;
}

void supervise(Session& session, const Arguments& arguments) {
  Ending::get().run(session, [&] {
    const Supervisor supervisor(session, arguments);
    session.run();
  });
}

}  // namespace foreflow::cli
