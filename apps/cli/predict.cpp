#include <fmt/ranges.h>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/job.hpp"
#include "framework/runtime/processor.hpp"
#include "framework/runtime/snapshot.hpp"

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

/// Carries on from where `run` left the predictor.
std::string forecast(const jobs::Predictor& predictor, const Graph& run, std::size_t frames) {
  const std::size_t width = run.sources().front()->declared.outputs.front()->width;
  LoadOptions options{.rate = run.rate, .channels = {width}};
  const Description hosted = predictor.hosted(options);
  Processor processor(hosted, options);
  processor.restore(Snapshot::of(run).encode());
  const std::vector<double> future = processor.forecast(frames);

  std::string csv = "ahead";
  for (std::size_t c = 0; c < width; ++c) {
    csv += width == 1 ? ",prediction" : fmt::format(",prediction[{}]", c + 1);
  }
  for (std::size_t n = 0; n < frames; ++n) {
    csv +=
        fmt::format("\n{},{}", n + 1, fmt::join(std::span(future).subspan(n * width, width), ","));
  }
  return csv + "\n";
}

void predict(const Arguments& arguments) {
  const std::string& path = arguments.output;
  if (jobs::names_audio(path) ? arguments.ahead > 0 : arguments.residual) {
    refuse({}, "{}",
           arguments.ahead > 0
               ? "a forecast is a table; give -o a .csv file"
               : "--residual is for a sound file; a table has the error in a column anyway");
  }
  const jobs::Predictor predictor(arguments.with.empty() ? "auto" : arguments.with.front());
  Description graph;
  LoadOptions options;
  graph.nodes.set("input", jobs::source_for(arguments.inputs.front(), arguments.input));
  predictor.add_to(graph, options, "predictor", "input");
  graph.node("score", "metrics",
             {{"target", "input"},
              {"prediction", "predictor"},
              {"skip", Value(arguments.skip, {"--skip"})}});
  if (arguments.ahead == 0) {
    graph.node("prediction", "gain", {{"in", "predictor"}});  // It gives the column its name.
    add_output(graph, arguments, path);
    run_job(graph, options, arguments);
    return;
  }
  options.files.push_back({path, Path::Use::write, "-o"});
  run_job(graph, options, arguments, [&](Session& session) {
    if (!session.failures().empty()) return;  // The input did not get to its end.
    if (session.frames_read() == 0 && arguments.load_state.empty()) {
      refuse({arguments.inputs.front()}, "this has no frames to forecast from");
    }
    Ending::get().write(path, forecast(predictor, session.graph(), arguments.ahead));
  });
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
      o.number("--ahead", a.ahead, "K", 1, 1e5,
               "Write only a forecast of the K frames after the input");
      o.flag("--residual", a.residual, "Write the error, not the prediction, to a sound file");
      o.reading();
      o.skip();
      o.state();
      o.session();
    }};

}  // namespace
}  // namespace foreflow::cli
