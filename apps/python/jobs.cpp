#include "apps/jobs/sweep.hpp"
#include "apps/python/forecast.hpp"

namespace foreflow::python {
namespace {

using Figures = std::map<std::string, double>;
/// Figures, error, warning, and the files that were read.
using Outcome = std::tuple<Figures, std::string, std::string, std::vector<std::string>>;
/// Label, figures and error.
using Row = std::tuple<std::string, Figures, std::string>;

/// The best first.
std::vector<Row> compare(const Samples& signal, const std::vector<std::string>& with, double rate,
                         const std::string& skip) {
  jobs::Contest contest(std::nullopt, jobs::field_of(with), skip);
  contest.options.rate = rate;
  contest.options.channels = {signal.ndim() == 2 ? static_cast<std::size_t>(signal.shape(1)) : 1};
  Engine engine(contest.graph, contest.options, Processor::OnFailure::carry_on);
  engine.process({signal}, 0);
  std::vector<jobs::Result> results =
      contest.results(engine.exclusively([](Processor& processor) { return processor.summary(); }));
  std::ranges::stable_sort(results, jobs::ranks_above);
  std::vector<Row> table;
  table.reserve(results.size());
  for (const jobs::Result& result : results)
    table.emplace_back(result.label, result.score.figures, result.error);
  return table;
}

Outcome run_trial(const std::string& name, const std::string& yaml, jobs::Trial trial,
                  const jobs::InputOptions& input, std::atomic<bool>& cancelled) {
  jobs::Bench bench{jobs::Predictor::of(name, yaml), input};
  bench.cancelled = &cancelled;
  {
    const py::gil_scoped_release release;
    bench.run(trial);
  }
  if (!trial.done) refuse({}, "the sweep was cancelled");
  return {trial.result.score.figures, trial.error, trial.warning, trial.files_read};
}

}  // namespace

void bind_jobs(py::module_& module) {
  bind_forecasts(module);
  py::class_<std::atomic<bool>>(module, "Flag")
      .def(py::init<bool>())
      .def("set", [](std::atomic<bool>& flag) { flag = true; });
  module.def("compare", &compare);
  module.def("parse_axis", &jobs::parse_axis);
  module.def("sweep_figures", &jobs::sweep_figures);
  module.def("sweep_trials",
             [](const std::vector<std::string>& files, const std::vector<jobs::Axis>& grid) {
               std::vector<std::pair<std::string, std::vector<jobs::Assignment>>> trials;
               for (const jobs::Trial& trial : jobs::sweep_trials(files, grid, "")) {
                 trials.emplace_back(trial.file, trial.settings);
               }
               return trials;
             });
  module.def(
      "run_trial", [](const std::string& name, const std::string& yaml, const std::string& file,
                      const std::vector<jobs::Assignment>& settings,
                      std::map<std::string, std::string> reading, std::atomic<bool>& cancelled) {
        jobs::InputOptions input{
            {}, reading["channel"], reading["rate"], reading["separator"], reading["decimal"]};
        for (const auto& [key, list] : {std::pair("column", &input.columns),
                                        {"where", &input.conditions},
                                        {"missing", &input.missing}}) {
          if (!reading[key].empty()) *list = {reading[key]};
        }
        input.time = reading["time"];
        return run_trial(name, yaml, {file, settings, reading["skip"]}, input, cancelled);
      });
}

}  // namespace foreflow::python
