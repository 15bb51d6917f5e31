#include "apps/cli/command.hpp"
#include "apps/cli/forecast.hpp"
#include "apps/cli/job.hpp"

namespace foreflow::cli {
namespace {

void add_output(Description& graph, const Arguments& arguments, const std::string& path) {
  const Value file(path, {"-o"});
  graph.node("error", "subtract", {{"in", Value::list({"input", "prediction"})}});
  if (jobs::names_audio(path)) {
    graph.node("output", "audio_out",
               {{"in", arguments.residual ? "error" : "prediction"}, {"path", file}});
    return;
  }
  graph.node("output", "csv_out",
             {{"in", Value::list({"input", "prediction", "error"})}, {"path", file}});
  if (graph.nodes.find("input")->find("type")->text == "csv_in") {
    graph.nodes.items.back().set("time_from", "input");
  }
}

void predict(const Arguments& arguments) {
  if (looks_ahead(arguments)) return forecast(arguments);
  if (arguments.residual && !jobs::names_audio(arguments.output))
    refuse({}, "--residual is for a sound file; a table has the error in a column anyway");
  const jobs::Predictor predictor(arguments.with.empty() ? "auto" : arguments.with.front());
  predictor.require_one_step();
  Description graph;
  LoadOptions options;
  graph.nodes.set("input", jobs::source_for(arguments.inputs.front(), arguments.input));
  predictor.add_to(graph, options, "predictor", "input");
  graph.node("score", "metrics",
             {{"target", "input"},
              {"prediction", "predictor"},
              {"skip", Value(arguments.unscored(), {"--skip"})}});
  graph.node("prediction", "gain", {{"in", "predictor"}});  // It gives the column its name.
  add_output(graph, arguments, arguments.output);
  run_job(graph, options, arguments, {{"predictor", predictor.label()}});
}

const Command predict_command{
    "predict",
    Section::jobs,
    predict,
    "Predict each frame from those before it, or forecast past the end",
    "foreflow predict co2.csv -o predicted.csv\n  foreflow predict co2.csv --ahead 12\n  "
    "foreflow predict speech.wav --residual -o residual.wav",
    [](Options& o, Arguments& a) {
      o.add("input", a.inputs, "INPUT", "A sound file, a table, - or mic[:DEVICE]", Times::once);
      o.predictors(Times::at_most_once);
      o.add("-o,--output", a.output, "FILE",
            "A table, or a sound file by its extension [standard output]");
      o.ahead("Write only a forecast of what follows the input");
      o.flag("--each-row", a.each_row, "Write a fresh forecast after each row, as on a pipe");
      o.flag("--residual", a.residual, "Write the error, not the prediction, to a sound file");
      o.reading();
      o.skip();
      o.state();
      o.report();
      o.session();
    }};

}  // namespace
}  // namespace foreflow::cli
