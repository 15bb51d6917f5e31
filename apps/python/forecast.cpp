#include "apps/python/forecast.hpp"

#include "apps/jobs/backtest.hpp"

namespace foreflow::python {
namespace {

using Traces = std::map<std::string, std::vector<double>>;

/// The places in time of a series' rows, from its index as text.
struct Times {
  /// With `even`, as for the `time` of `csv_in`, a row that is left out has the place -1.
  Times(std::vector<std::string> stamps, bool years, bool even) {
    const auto fresh = [&] {
      return table::Timeline(
          std::span(stamps).first(std::min(stamps.size(), table::Timeline::sample_size)),
          years ? table::YearPart::month : table::YearPart::no_year);
    };
    const bool descending = fresh().moment().runs_backwards();
    if (descending) std::ranges::reverse(stamps);
    timeline = fresh();
    place(stamps);
    if (even) {
      const table::Moment end = std::exchange(timeline, fresh()).moment();
      timeline.keep_grid(end);
      place(stamps);
    }
    if (descending) std::ranges::reverse(places);
  }

  void place(const std::vector<std::string>& stamps) {
    places.clear();
    std::ptrdiff_t last = -1;
    for (const std::string& stamp : stamps) {
      const table::Timeline::Step step = timeline.advance(
          stamp, 0, [&] { return &stamp == &stamps.back() ? "" : stamps[places.size() + 1]; });
      if (step.far_back)
        refuse({}, "the index goes back at {}; sort it, or pick one series", quote(stamp));
      if (!step.surplus) last += 1 + static_cast<std::ptrdiff_t>(step.absent);
      places.push_back(step.surplus ? -1 : last);
    }
  }

  table::Timeline timeline;
  std::vector<std::ptrdiff_t> places;
};

jobs::Series series_of(const Samples& signal, double rate, const Times* times) {
  if (signal.ndim() < 1 || signal.ndim() > 2 || signal.size() == 0)
    refuse({}, "a series has the shape (frames,) or (frames, channels)");
  jobs::Series series{
      .channels = signal.ndim() == 2 ? static_cast<std::size_t>(signal.shape(1)) : 1, .rate = rate};
  series.samples.resize(static_cast<std::size_t>(signal.size()));
  std::transform(signal.data(), signal.data() + signal.size(), series.samples.begin(), admit);
  if (times) series.cadence = times->timeline.moment().cadence();
  return series;
}

void answer_ctrl_c() {
  const py::gil_scoped_acquire acquire;
  if (PyErr_CheckSignals() != 0) throw py::error_already_set();
}

std::array<std::vector<double>, 3> forecast(const Samples& signal, const std::string& name,
                                            const std::string& yaml, const py::dict& settings,
                                            const jobs::ForecastPlan& plan, double rate,
                                            const Times* times) {
  const jobs::Series series = series_of(signal, rate, times);
  jobs::Predictor predictor = plan.applied_to(jobs::Predictor::of(name, yaml), rate);
  for (const Value& setting : to_value(settings).items) predictor.set(setting.key, setting);
  jobs::Forecaster forecaster(
      predictor, plan, {.rate = rate, .cadence = series.cadence, .channels = {series.channels}});
  const py::gil_scoped_release release;
  const std::size_t piece =
      series.channels * (1 + (200'000 / (series.channels * (50 + forecaster.ahead()))));
  for (std::span<const double> rest = series.samples; !rest.empty(); answer_ctrl_c()) {
    forecaster.take(rest.first(std::min(piece, rest.size())));
    rest = rest.subspan(std::min(piece, rest.size()));
  }
  const jobs::Forecast& result = forecaster.forecast();
  return {result.prediction, result.lower, result.upper};
}

/// Label, figures, traces and error.
auto backtest(const Samples& signal, const std::vector<std::string>& with,
              const jobs::ForecastPlan& plan, const std::string& skip, double rate,
              const Times* times) {
  const jobs::Series series = series_of(signal, rate, times);
  const py::gil_scoped_release release;
  const jobs::Backtest test(series, jobs::backtest_field(with), plan, skip,
                            [](double /*done*/) { answer_ctrl_c(); });
  std::vector<std::tuple<std::string, std::map<std::string, double>, Traces, std::string>> rows;
  rows.reserve(test.results.size());
  for (const jobs::Result& result : test.results)
    rows.emplace_back(result.label, result.score.figures, result.score.traces, result.error);
  return rows;
}

}  // namespace

void bind_forecasts(py::module_& module) {
  py::class_<Times>(module, "Times")
      .def(py::init<std::vector<std::string>, bool, bool>())
      .def_readonly("places", &Times::places)
      .def("ahead", [](const Times& times, std::size_t count) {
        return times.timeline.moment().stamps_ahead(count);
      });
  py::class_<jobs::ForecastPlan>(module, "ForecastPlan")
      .def(py::init<std::string, std::vector<std::string>, double>());
  module.def("forecast", &forecast);
  module.def("backtest", &backtest);
}

}  // namespace foreflow::python
