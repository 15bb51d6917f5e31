#include <algorithm>
#include <ranges>

#include "apps/cli/command.hpp"
#include "apps/cli/job.hpp"
#include "apps/cli/printing.hpp"
#include "framework/graph/draw.hpp"

namespace foreflow::cli {
namespace {

Description graph_named(const Arguments& arguments) {
  return Description::from_file(jobs::find_graph(arguments.graph));
}

LoadOptions settings_of(const Description& graph, const Arguments& arguments) {
  // A subgraph has no rate until it is used, so it is checked at a usual one.
  LoadOptions options{.rate = graph.is_subgraph() ? 16000.0 : 0};
  options.overrides.append_range(arguments.settings | std::views::transform(Override::parse));
  return options;
}

Session loaded(const Arguments& arguments) {
  const Description graph = graph_named(arguments);
  return {graph, settings_of(graph, arguments), arguments.run};
}

void run(const Arguments& arguments) {
  const Description graph = graph_named(arguments);
  run_job(graph, settings_of(graph, arguments), arguments);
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

const Command run_command{
    "run",
    Section::graphs,
    run,
    "Run a graph",
    "foreflow run papers/prnn --set input=speech.wav\n  foreflow run examples/live --serve "
    "--watch",
    [](Options& o, Arguments& a) {
      o.graph();
      o.session();
      o.state();
      o.report();
      o.flag("--watch", a.watch, "Apply the graph file, without stopping, whenever it is saved");
    }};

const Command check_command{"check",
                            Section::graphs,
                            check,
                            "Load a graph and say what is wrong with it, if anything",
                            "foreflow check my.yaml",
                            [](Options& o, Arguments& /*a*/) { o.graph(); }};

const Command draw_command{"draw",
                           Section::graphs,
                           draw,
                           "Print a graph, and its threads, for Graphviz",
                           "foreflow draw my.yaml | dot -Tsvg > my.svg",
                           [](Options& o, Arguments& /*a*/) {
                             o.graph();
                             o.plan();
                           }};

}  // namespace
}  // namespace foreflow::cli
