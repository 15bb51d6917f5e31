#include "apps/jobs/tune.hpp"

#include <algorithm>
#include <ranges>

#include "apps/cli/command.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/files.hpp"
#include "apps/cli/forecast.hpp"
#include "apps/cli/printing.hpp"
#include "apps/cli/terminal.hpp"
#include "apps/jobs/series.hpp"
#include "framework/graph/files.hpp"

namespace foreflow::cli {
namespace {

void tune(const Arguments& arguments) {
  check_files(all_files(arguments));
  std::ranges::for_each(arguments.inputs, jobs::require_stored);
  jobs::Bench bench{jobs::Predictor(arguments.graph), arguments.input, arguments.run.threads};
  const bool ahead = looks_ahead(arguments);
  const std::string usual_figure = ahead ? "mase" : "gain_db";
  const std::string figure = arguments.figure.empty() ? usual_figure : arguments.figure;
  if (figure.ends_with("_db") == ahead)
    refuse({"--for"}, "mase and mae go with --ahead, and the gains without it");
  if (ahead) {
    bench.forecast = arguments.forecast;
    const double rate =
        jobs::Series::read(jobs::source_for(arguments.inputs.front(), arguments.input), 1).rate;
    bench.predictor = bench.forecast.applied_to(bench.predictor, rate);
  }

  std::vector knobs(std::from_range, arguments.ranges | std::views::transform(jobs::Knob::parse));
  if (knobs.empty()) knobs = jobs::usual_knobs(bench, arguments.inputs.front());

  StatusLines status;
  const jobs::Tuning tuning = jobs::tune(bench, arguments.inputs, knobs, figure, arguments.budget,
                                         [&](double fraction) { status.show_progress(fraction); });
  status.show("");
  warn(tuning.warnings);
  Ending::get().write(arguments.output, bench.configured(tuning.settings).yaml());
  Ending::get().commit();

  std::string text =
      tuning.settings.empty() ? "Nothing that was tried beat the settings as they were.\n" : "";
  for (const auto& [name, value] : tuning.settings) text += fmt::format("{} = {}\n", name, value);
  text += "\n" + aligned({{"mean " + figure, "before", "after"},
                          {"tuned on", figure_text(figure, tuning.tuned.before),
                           figure_text(figure, tuning.tuned.after)},
                          {"held out", figure_text(figure, tuning.held_out.before),
                           figure_text(figure, tuning.held_out.after)}});
  if (tuning.overfitted) {
    warn({"the tuned settings do worse, or fail, on the held-out data; tune on more of it"});
  }
  print(text + "\nHeld out: " + tuning.held_out_data + "\n", takes_stdout(all_files(arguments)));
}

const Command tune_command{
    "tune",
    Section::search,
    tune,
    "Search for the best settings, and check them on data that the search did not see",
    "foreflow tune prnn *.wav -o best.yaml\n  foreflow tune nlms speech.wav --param "
    "step=0.01:1",
    [](Options& o, Arguments& a) {
      o.search();
      o.add("--param", a.ranges, "NAME=LOW:HIGH",
            "What to tune [orders, steps, forgetting and the like]");
      o.add("-o,--output", a.output, "FILE", "The best graph, for --with [standard output]");
      o.choice("--for", a.figure, "FIGURE", {"gain_db", "segmental_gain_db", "mase", "mae"},
               "gain_db or segmental_gain_db; with --ahead, mase or mae [the first]");
      o.ahead("Aim at a backtest of forecasts this long");
      o.number("--budget", a.budget, "N", 3, 1e6, "About how many settings to try [100]");
    }};

}  // namespace
}  // namespace foreflow::cli
