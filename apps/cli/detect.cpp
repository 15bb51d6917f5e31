#include "apps/cli/command.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/job.hpp"

namespace foreflow::cli {
namespace {

void add_rows(Description& graph, const std::string& path,
              const std::vector<std::string>& columns) {
  // These give the columns their names.
  for (const auto& [name, stream] : {std::pair("value", "input"),
                                     {"prediction", "detector.prediction"},
                                     {"score", "detector.score"},
                                     {"flag", "detector"}}) {
    graph.node(name, "gain", {{"in", stream}});
  }
  graph.node("rows", "csv_out",
             {{"in", Value::list({"value", "prediction", "score", "flag"})},
              {"path", Value(path, {"-o"})}});
  if (columns.size() < 2) return;
  std::vector<Value> names;
  for (const char* part : {"value", "prediction", "score", "flag"}) {
    for (const std::string& column : columns)
      names.emplace_back(fmt::format("{}[{}]", part, column));
  }
  graph.nodes.items.back().set("names", Value::list(names));
}

void add_events(Description& graph) {
  graph.node("events", "events_out",
             {{"in", "detector"},
              {"cause", "detector.cause"},
              {"length", "detector.length"},
              {"value", "input"},
              {"prediction", "detector.prediction"},
              {"path", "-"}});
  if (const Value* names = graph.nodes.find("input")->find("column"))
    graph.nodes.items.back().set("names", *names);
}

void detect(const Arguments& arguments) {
  if (jobs::names_audio(arguments.rows)) refuse({"-o"}, "the rows are a table; name a .csv file");
  jobs::Predictor detector(arguments.with.empty() ? "detector" : arguments.with.front());
  if (!detector.has_output("cause"))
    refuse({"--with"}, "this is no detector; for another predictor, write detector:predictor={}",
           detector.label());
  detector.set_if_open("sensitivity", fmt::to_string(arguments.sensitivity));

  Description graph;
  LoadOptions options;
  const bool is_table =
      graph.nodes.set("input", jobs::source_for(arguments.inputs.front(), arguments.input))
          .find("type")
          ->text == "csv_in";
  detector.add_to(graph, options, "detector", "input");
  std::vector<FileUse> files = result_files(arguments);
  if (!arguments.rows.empty()) {
    add_rows(graph, arguments.rows,
             is_table ? arguments.input.columns : std::vector<std::string>());
    files.push_back({arguments.rows, Path::Use::write, "-o"});
  }
  if (!takes_stdout(files)) add_events(graph);
  for (Value& node : graph.nodes.items) {
    if (is_table && node.find("type")->text.ends_with("_out")) node.set("time_from", "input");
  }
  run_job(graph, options, arguments);
}

const Command detect_command{
    "detect",
    Section::jobs,
    detect,
    "Find spikes, shifts, changes of spread or shape, and stuck sensors",
    "foreflow detect machine.csv\n  foreflow detect plant.csv --column flow --column level -o "
    "rows.csv\n  "
    "tail -n +1 -f log.csv | foreflow detect - --save-state log.state",
    [](Options& o, Arguments& a) {
      o.add("input", a.inputs, "INPUT", "A table, a sound file, - or mic[:DEVICE]", Times::once);
      o.add("-o,--output", a.rows, "FILE",
            "Also write every row, with its value, prediction, score and flag");
      o.number("--sensitivity", a.sensitivity, "N", 0.01, 100,
               "Above 1 it finds more, and below 1 less [1]");
      o.add("--with", a.with, "DETECTOR",
            "A graph like `foreflow nodes detector`, with any settings", Times::at_most_once);
      o.reading();
      o.state();
      o.report();
      o.session();
    }};

}  // namespace
}  // namespace foreflow::cli
