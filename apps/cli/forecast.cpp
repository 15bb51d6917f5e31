#include "apps/cli/forecast.hpp"

#include "apps/cli/ending.hpp"
#include "apps/cli/job.hpp"
#include "apps/cli/pages.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/files.hpp"
#include "framework/io/frame_reader.hpp"
#include "framework/io/table/reader.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow::cli {
namespace {

/// As far as it can be told without taking from a stream; sound is then taken to have a high one.
double likely_rate(const Value& source, const std::string& input) {
  if (const Value* rate = source.find("rate")) return parse_number(rate->text).value_or(0);
  const std::string& type = source.find("type")->text;
  if (type == "csv_in") return 0;
  return type == "audio_in" && input != "-" && !is_stream(input) ? io::open_audio(input, {})->rate
                                                                 : HUGE_VAL;
}

jobs::Predictor chosen_for(const Arguments& arguments, double rate) {
  jobs::Predictor named(arguments.with.empty() ? "auto" : arguments.with.front());
  // A state that `auto` saved one step at a time has no forecaster in it.
  if (!arguments.load_state.empty() && named.label() == "auto" &&
      Snapshot::from_file(arguments.load_state).library.contains("auto")) {
    return named;
  }
  return arguments.forecast.applied_to(named, rate);
}

/// Carries on from where the session left the predictor. The first `apart` channels have scores of
/// their own.
std::string fed_back_table(const jobs::Predictor& predictor, const jobs::ForecastPlan& plan,
                           Session& session, std::size_t apart, bool carried_on) {
  const Graph& run = session.graph();
  const Source& source = *run.sources().front();
  Environment& environment = *source.context.environment;
  const std::size_t channels = source.declared.outputs.front()->width;
  LoadOptions options{.rate = run.rate, .channels = {channels}};
  const Description hosted = predictor.hosted(options);
  Processor processor(hosted, options);
  processor.restore(Snapshot::of(run).encode());

  Report score;
  run.vertex("score").node->report(score);
  if (score.figures.at("scored") == 0 && !carried_on &&
      score.figures.at("missing") >= static_cast<double>(session.frames_read() * channels))
    refuse({}, "the input has no values to forecast from");
  std::vector<double> mean_squares(channels, score.figures.at("mse"));
  for (std::size_t c = 0; c < apart; ++c) {
    run.vertex(fmt::format("score {}", c + 1)).node->report(score);
    mean_squares[c] = score.figures.at("mse");
  }
  const auto labels = environment.shared<table::Labels>("input");
  const bool dated = !labels->stamp_header.empty();
  const table::Forecast forecast = jobs::fed_back_forecast(
      processor, plan.frames(run.rate, Cadence::of(environment)), plan.level, mean_squares);
  if (Pages::get().are_wanted())
    Pages::get().shown(session).recorder->add_forecast("score", forecast, plan.level);
  return table::forecast_header(channels, labels->stamp_header) +
         table::forecast_rows(forecast, channels, dated ? &labels->reader->moment() : nullptr);
}

}  // namespace

bool looks_ahead(const Arguments& arguments) {
  const jobs::ForecastPlan& plan = arguments.forecast;
  if (plan.ahead.empty() &&
      (!plan.periods.empty() || plan.level != jobs::ForecastPlan().level || arguments.each_row))
    refuse({}, "--period, --level and --each-row are for forecasts; add --ahead");
  return !plan.ahead.empty();
}

void forecast(const Arguments& arguments) {
  const std::string& path = arguments.output;
  if (jobs::names_audio(path)) refuse({}, "a forecast is a table; give -o a .csv file");
  const std::string& input = arguments.inputs.front();
  Description graph;
  LoadOptions options;
  Value& source = graph.nodes.set("input", jobs::source_for(input, arguments.input));
  const bool is_table = source.find("type")->text == "csv_in";
  // It takes a few rows of a pipe to know its pace, and so its seasons and what a time is in
  // frames.
  if (is_table && !(arguments.each_row && parse_number(arguments.forecast.ahead)))
    source.set("least_rows", "3");
  const jobs::Predictor predictor = chosen_for(arguments, likely_rate(source, input));
  predictor.add_to(graph, options, "predictor", "input");

  const web::Labels labels{{"predictor", predictor.label()}};
  const Value skip(arguments.unscored(), {"--skip"});
  if (predictor.is_forecaster()) {
    if (predictor.has_output("expected"))
      graph.node("score", "metrics",
                 {{"target", "input"}, {"prediction", "predictor.expected"}, {"skip", skip}});
    graph.node("output", "forecast_out",
               {{"in", "predictor"},
                {"lower", "predictor.lower"},
                {"upper", "predictor.upper"},
                {"series", "input"},
                {"each_row", arguments.each_row ? "true" : "false"},
                {"path", Value(path, {"-o"})}});
    if (is_table) graph.nodes.items.back().set("time_from", "input");
    return run_job(graph, options, arguments, labels);
  }

  if (arguments.each_row)
    refuse({}, "--each-row needs a forecaster, and {} would be fed back; try --with forecaster",
           quote(predictor.label()));
  graph.node("score", "metrics",
             {{"target", "input"}, {"prediction", "predictor"}, {"skip", skip}});
  // The columns of a table have scales of their own, and so need intervals of their own.
  const std::size_t apart =
      is_table && arguments.input.columns.size() > 1 ? arguments.input.columns.size() : 0;
  for (std::size_t c = 1; c <= apart; ++c) {
    const auto channel = [&](const std::string& of) {
      const std::string name = fmt::format("{} {}", of, c);
      graph.node(name, "select", {{"in", of}, {"channels", std::to_string(c)}});
      return name;
    };
    graph.node(
        fmt::format("score {}", c), "metrics",
        {{"target", channel("input")}, {"prediction", channel("predictor")}, {"skip", skip}});
  }
  options.files.push_back({path, Path::Use::write, "-o"});
  run_job(graph, options, arguments, labels, [&](Session& session) {
    if (!session.failures().empty()) return;  // The input did not get to its end.
    Ending::get().write(path, fed_back_table(predictor, arguments.forecast, session, apart,
                                             !arguments.load_state.empty()));
  });
}

}  // namespace foreflow::cli
