#include "apps/cli/job.hpp"

#include <algorithm>

#include "apps/cli/printing.hpp"
#include "apps/cli/results.hpp"
#include "apps/cli/supervisor.hpp"
#include "apps/web/report.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow::cli {
namespace {

std::string report_of(const Summary& summary, const std::string& title) {
  web::Section section{.title = title, .rate = summary.rate};
  double seconds = 0;
  for (const Summary::Entry& node : summary.nodes) seconds += node.seconds;
  for (const Summary::Entry& node : summary.nodes) {
    if (!node.report.figures.empty()) {
      section.results.push_back(
          {node.name, node.report, 1e9 * seconds / static_cast<double>(summary.frames)});
    }
  }
  return web::report_page("Run", {section}, describe_profile(summary));
}

void write_results(Session& session, const Arguments& arguments, bool quiet) {
  const Summary summary =
      session.summary(arguments.report.empty() ? Report::Detail::figures : Report::Detail::whole);
  warn(summary.warnings);
  if (!arguments.save_state.empty()) {
    write_file(arguments.save_state, Snapshot::of(session.graph()).encode());
  }
  if (!arguments.summary.empty()) write_file(arguments.summary, summary.json());
  if (!arguments.report.empty()) write_file(arguments.report, report_of(summary, arguments.graph));
  print(describe(summary) + (arguments.profile ? describe_profile(summary) : ""),
        quiet || writes_to_stdout(session.graph()));
}

}  // namespace

std::unique_ptr<Session> run_job(const Description& graph, LoadOptions options,
                                 const Arguments& arguments, bool quiet) {
  std::ranges::move(result_files(arguments), std::back_inserter(options.files));
  std::optional<Snapshot> state;
  if (!arguments.load_state.empty()) {
    state = Snapshot::from_file(arguments.load_state);
    options.library = state->library;
  }
  auto session = std::make_unique<Session>(graph, std::move(options), run_options(arguments));
  if (state) state->apply_to(session->graph());
  try {
    supervise(*session, arguments);
  } catch (const Failure&) {
    // What came from a live source cannot be had again, so it is kept, if its nodes are sound.
    if (session->lost_live_source()) write_results(*session, arguments, quiet);
    throw;
  }
  write_results(*session, arguments, quiet);
  return session;
}

}  // namespace foreflow::cli
