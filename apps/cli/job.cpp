#include "apps/cli/job.hpp"

#include <algorithm>

#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/printing.hpp"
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
  section.errors = summary.errors;
  return web::report_page("Run", {section}, describe_profile(summary));
}

/// A node that failed goes back to where it began.
Snapshot state_after(const Session& session, const std::optional<Snapshot>& loaded) {
  Snapshot state = Snapshot::of(session.graph());
  for (const Node* node : session.failed_nodes(Role::filter)) {
    const std::string& name = node->context.name;
    if (loaded && loaded->nodes.contains(name) && state.nodes.contains(name))
      state.nodes[name] = loaded->nodes.at(name);
  }
  return state;
}

}  // namespace

void run_job(const Description& graph, LoadOptions options, const Arguments& arguments,
             const std::function<void(Session&)>& complete) {
  std::ranges::move(result_files(arguments), std::back_inserter(options.files));
  std::optional<Snapshot> state;
  if (!arguments.load_state.empty()) {
    state = Snapshot::from_file(arguments.load_state);
    options.library = state->library;
  }
  Session session(graph, std::move(options), run_options(arguments));
  if (state) {
    state->apply_to(session.graph());
    state = Snapshot::of(session.graph());  // in the present format
  }
  supervise(session, arguments);

  const Summary summary =
      session.summary(arguments.report.empty() ? Report::Detail::figures : Report::Detail::whole);
  warn(summary.warnings);
  Ending& ending = Ending::get();
  if (!arguments.save_state.empty()) {
    ending.write(arguments.save_state, state_after(session, state).encode());
  }
  if (!arguments.summary.empty()) ending.write(arguments.summary, summary.json());
  if (!arguments.report.empty())
    ending.write(arguments.report, report_of(summary, arguments.graph));
  if (complete) complete(session);
  ending.commit();
  if (session.was_deserted()) return;
  print(describe(summary) + (arguments.profile ? describe_profile(summary) : ""),
        takes_stdout(session.graph().files));
}

}  // namespace foreflow::cli
