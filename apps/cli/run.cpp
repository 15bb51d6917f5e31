#include <algorithm>

#include "apps/cli/job.hpp"
#include "apps/cli/printing.hpp"
#include "framework/graph/draw.hpp"

namespace foreflow::cli {
namespace {

Description graph_named(const Arguments& arguments) {
  return Description::from_file(jobs::find_graph(arguments.graph));
}

LoadOptions settings_of(const Arguments& arguments) {
  LoadOptions options;
  std::ranges::transform(arguments.settings, std::back_inserter(options.overrides),
                         Override::parse);
  return options;
}

/// A subgraph has no rate until it is used, so it is checked at a usual one.
Session loaded(const Arguments& arguments) {
  LoadOptions options = settings_of(arguments);
  const Description graph = graph_named(arguments);
  if (graph.is_subgraph()) options.rate = 16000;
  return {graph, options, arguments.run};
}

}  // namespace

void run(const Arguments& arguments) {
  run_job(graph_named(arguments), settings_of(arguments), arguments);
}

void check(const Arguments& arguments) {
  Session session = loaded(arguments);
  const Summary summary = session.summary();
  warn(summary.warnings);
  print(fmt::format("{}: ok, {} nodes\n", arguments.graph, summary.nodes.size()));
}

void draw(const Arguments& arguments) {
  const Session session = loaded(arguments);
  print(foreflow::draw(session.graph(), session.plan().placement()));
}

}  // namespace foreflow::cli
