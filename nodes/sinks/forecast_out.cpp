#include "framework/io/file_sink.hpp"
#include "framework/io/table/forecast_table.hpp"
#include "framework/io/table/labels.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class ForecastOut final : public FileSink {
 public:
  ForecastOut() { in.help = "A forecast: the horizons of one channel, then those of the next."; }

  void check() const override {
    require_same_width(lower, in);
    require_same_width(upper, in);
    if (in.width() % series.width() != 0)
      refuse(in.where, "'in' is not a forecast of each channel of 'series'");
  }
  [[nodiscard]] Demand demand() const override {
    return {(each_row ? 200 : 0.01) * static_cast<double>(in.width()),
            3 * static_cast<double>(in.width())};
  }
  void prepare() override { labels_ = table::Labels::of(time_from, *context.environment); }

  void start() override {
    times_ = labels_->subscribe(table::Labels::Want::moment, *context.environment);
    FileSink::start();
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      const table::Labels::Entry entry = times_ ? times_->pop() : table::Labels::Entry{};
      if (entry.moment) moment_ = entry.moment;
      if (!each_row && n + 1 < frames) continue;
      last_.prediction.assign(in[n].begin(), in[n].end());
      last_.lower.assign(lower[n].begin(), lower[n].end());
      last_.upper.assign(upper[n].begin(), upper[n].end());
      if (each_row && !entry.absent) write_last();
    }
  }

  void finish() override {
    const bool has_forecast = !std::ranges::all_of(last_.prediction, is_missing);
    // A file that was refused halfway must not get a forecast from there.
    const bool failed = context.environment->failed;
    if (has_forecast && !each_row && !failed) write_last();
    FileSink::finish();
    if (!has_forecast && !failed && !context.environment->stopping)
      refuse({}, "the input has no values to forecast from");
  }

 private:
  [[nodiscard]] bool is_dated() const {
    return time_from.given() && !labels_->stamp_header.empty();
  }

  void write_last() {
    std::string text =
        std::exchange(headed_, true)
            ? ""
            : table::forecast_header(series.width(), is_dated() ? labels_->stamp_header : "");
    text += table::forecast_rows(last_, series.width(), is_dated() ? moment_.get() : nullptr);
    opened().write(text);
  }

  Input lower{this, "lower", "The lower ends of its intervals."};
  Input upper{this, "upper", "The upper ends."};
  Input series{this, "series", "What is forecast."};
  Flag each_row{this,
                "each_row",
                "Write a forecast after every frame, not only after the last.",
                {.preset = "false"}};
  Text time_from{this, "time_from",
                 "A `csv_in` node whose times are carried on, in the last columns."};

  std::shared_ptr<table::Labels> labels_;
  std::shared_ptr<table::Labels::Queue> times_;
  std::shared_ptr<const table::Moment> moment_;
  table::Forecast last_;
  bool headed_ = false;
};

const Registration<ForecastOut> registration{
    "forecast_out", "Sinks",
    "Writes a forecast as a table of `ahead`, `prediction`, `lower` and `upper`."};

}  // namespace
}  // namespace foreflow
