#include "apps/cli/job.hpp"

#include <algorithm>

#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/supervisor.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow::cli {
namespace {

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
             const web::Labels& labels, const std::function<void(Session&)>& complete) {
  options.files.append_range(result_files(arguments));
  std::optional<Snapshot> state;
  if (!arguments.load_state.empty()) {
    state = Snapshot::from_file(arguments.load_state);
    options.library = state->library;
    options.bookmarks = state->bookmarks;
  }
  Session session(graph, std::move(options), run_options(arguments, labels));
  if (state) {
    state->apply_to(session.graph());
    state = Snapshot::of(session.graph());  // in the present format
  }
  supervise(session, arguments);

  const Summary summary = session.summary();
  warn(summary.warnings);
  Ending& ending = Ending::get();
  if (!arguments.save_state.empty()) {
    ending.write(arguments.save_state, state_after(session, state).encode());
  }
  if (!arguments.summary.empty()) ending.write(arguments.summary, summary.json());
  if (complete) complete(session);
  Pages::get().add(session);
  Pages::get().write_report();
  ending.commit();
  if (session.was_deserted()) return;
  print(describe(summary) + (arguments.profile ? describe_profile(summary) : ""),
        takes_stdout(session.graph().files));
}

}  // namespace foreflow::cli
