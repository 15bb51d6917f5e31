#include "framework/io/raw_format.hpp"
#include "framework/io/table/reader.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class CsvIn final : public Source {
 public:
  /// The labels outlast a source that a reload has removed.
  ~CsvIn() override {
    if (labels_ && labels_->reader == reader_.get()) labels_->reader = nullptr;
  }

  void configure() override {
    Environment& environment = *context.environment;
    reader_ = open();
    if (*time == "even") reader_->keep_grid(final_moment());
    const table::Layout& layout = reader_->layout();
    labels_ = environment.shared<table::Labels>(context.name);
    if (!std::exchange(labels_->has_source, true))
      environment.shared<table::Tables>("")->labels.push_back(labels_);
    labels_->header = layout.header(layout.times);
    labels_->reader = reader_.get();
    labels_->stamp_header = layout.header(layout.stamps);
    labels_->columns.clear();
    for (const std::size_t c : layout.chosen) {
      const std::vector<std::string>& names = layout.columns[c].names;
      labels_->columns.push_back(names.empty() ? "" : names.front());
    }
    if (environment.shared<table::Tables>("")->labels.front() == labels_)
      Cadence::of(environment) = reader_->cadence();
  }

  /// Beside a table with no times, rows can only be paired by their places.
  void prepare() override {
    const auto& all = context.environment->shared<table::Tables>("")->labels;
    if (std::ranges::any_of(all, [](const auto& labels) { return labels->stamp_header.empty(); }))
      reader_->ignore_time();
    const table::Reader* other = table::Labels::of(time_from, *context.environment)->reader;
    if (!other) return;
    time_from.given() ? reader_->align_with(*other) : reader_->compare_with(*other);
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    return reader_->read(samples, labels_->is_wanted() ? labels_.get() : nullptr);
  }

  void report(Report& report) override { report.warnings = reader_->warnings(); }
  [[nodiscard]] Bookmark bookmark() const override { return {reader_->bookmark()}; }
  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] Supply supply() const override {
    return reader_->is_piped() ? Supply::piped : Supply::stored;
  }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const override {
    return reader_->expected_frames();
  }
  [[nodiscard]] Demand demand() const override { return {45 * static_cast<double>(out.width)}; }

 private:
  [[nodiscard]] std::unique_ptr<table::Reader> open() const {
    constexpr std::array<char, 6> separators{0, ',', ';', '\t', ' ', '|'};
    return std::make_unique<table::Reader>(
        io::ByteSource(path, path.where()),
        table::Options{
            .dialect = {separators[separator.as<std::size_t>()], decimal.as<table::Decimal>()},
            .columns = column,
            .conditions = where,
            .missing = missing_codes,
            .follow_time = *time != "ignore",
            .bookmark = context.environment->shared<Bookmark>(context.name)->text,
            .skip_odd_rows = *odd_rows == "skip",
            .least_rows = least_rows,
            .where = column.given() ? column.where() : where.where()});
  }

  /// Only a file can be read through beforehand.
  [[nodiscard]] table::Moment final_moment() const {
    if (reader_->is_piped() || *path == "-" || !reader_->moment().grid) return {};
    const auto scout = open();
    std::vector<double> samples(256 * scout->width());
    while (scout->read(samples, nullptr) != 0) continue;
    return scout->moment();
  }

  Output out{this, "out", "One channel for each column.", [this] { return reader_->width(); }};
  Path path{this, Path::Use::read, "The file, or `-` for standard input."};
  Texts column{this, "column",
               "A name in any letter case, a number from 1, or a list of those. By default, the "
               "one column that holds values."};
  Number rate{this, "rate", "Rows per second, if that matters.", io::rate_rules};
  Choice separator{
      this, "separator", "What parts the cells.", {"auto", ",", ";", "tab", "space", "|"}};
  Choice decimal{this, "decimal", "The decimal mark.", {"auto", "point", "comma"}};
  Texts where{this, "where", "`COLUMN=VALUE`, or a list of those. Only such rows are read."};
  Texts missing_codes{this, "missing",
                      "Numbers or texts that mean missing, besides the usual ones. `none` turns "
                      "off the usual numbers, such as -999."};
  Choice time{
      this,
      "time",
      "With `ignore`, rows are taken as they stand, whatever their times. With `even`, every frame "
      "is one step of the pace that a file ends with, or that a pipe begins with.",
      {"follow", "ignore", "even"}};
  Text time_from{this, "time_from",
                 "Another `csv_in` node. If both have dates, the frames start with its first row."};
  Choice odd_rows{this,
                  "odd_rows",
                  "What to do with a row that has a value but does not fit the columns.",
                  {"refuse", "skip"}};
  Count least_rows{this,
                   "least_rows",
                   "How many rows of a pipe to wait for before judging its form.",
                   {.preset = "1", .min = 1, .max = 100}};
  std::unique_ptr<table::Reader> reader_;
  std::shared_ptr<table::Labels> labels_;
};

const Registration<CsvIn> registration{"csv_in", "Sources",
                                       "Reads columns of numbers from a table, one frame per row."};

}  // namespace
}  // namespace foreflow
