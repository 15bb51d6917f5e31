#include "framework/io/raw_format.hpp"
#include "framework/io/table/reader.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class CsvIn final : public Source {
 public:
  void configure() override {
    constexpr std::array<char, 6> separators{0, ',', ';', '\t', ' ', '|'};
    const table::Dialect dialect{separators[separator.as<std::size_t>()],
                                 decimal.as<table::Decimal>()};
    reader_ = std::make_unique<table::Reader>(io::ByteSource(path, path.where()), dialect, column,
                                              column.where());
    labels_ = context.environment->shared<table::Labels>(context.name);
    labels_->has_source = true;
    labels_->header = reader_->time_header();
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    return reader_->read(samples, labels_->is_wanted() ? labels_.get() : nullptr);
  }

  void report(Report& report) override { report.warnings = reader_->warnings(); }
  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] Supply supply() const override {
    return reader_->is_piped() ? Supply::piped : Supply::stored;
  }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const override {
    return reader_->expected_frames();
  }
  [[nodiscard]] Demand demand() const override { return {45 * static_cast<double>(out.width)}; }

 private:
  Output out{this, "out", "One channel for each column.", [this] { return reader_->width(); }};
  Path path{this, Path::Use::read, "The file, or `-` for standard input."};
  Texts column{this, "column",
               "A name in any letter case, a number from 1, or a list of those. By default, the "
               "one column that holds values."};
  Number rate{this, "rate", "Rows per second, if that matters.", io::rate_rules};
  Choice separator{
      this, "separator", "What parts the cells.", {"auto", ",", ";", "tab", "space", "|"}};
  Choice decimal{this, "decimal", "The decimal mark.", {"auto", "point", "comma"}};
  std::unique_ptr<table::Reader> reader_;
  std::shared_ptr<table::Labels> labels_;
};

const Registration<CsvIn> registration{"csv_in", "Sources",
                                       "Reads columns of numbers from a table, one frame per row."};

}  // namespace
}  // namespace foreflow
