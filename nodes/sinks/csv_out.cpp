#include <charconv>

#include "framework/base/text.hpp"
#include "framework/io/file_sink.hpp"
#include "framework/io/table/cells.hpp"
#include "framework/io/table/labels.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class CsvOut final : public FileSink {
 public:
  CsvOut() { in.options.described = true; }

  void check() const override {
    if (!names.given() || names->size() == in.width()) return;
    refuse(names.where(), "'names' has {} entries but 'in' has width {}; give one for each channel",
           names->size(), in.width());
  }

  void prepare() override { labels_ = table::Labels::of(time_from, *context.environment); }

  void start() override {
    text_.reserve(2 * buffer_size);
    sending_.reserve(2 * buffer_size);
    using enum table::Labels::Want;
    times_ = labels_->subscribe(time_from.given() ? cells : absence, *context.environment);
    if (time_from.given()) text_ = labels_->header;
    for (std::size_t c = 0; c < in.width(); ++c) {
      text_ += table::text_cell(names.given() ? (*names)[c] : in.channels[c].name) + ',';
    }
    text_.back() = '\n';
    FileSink::start();
  }

  void write(std::span<const double> samples) override {
    const std::size_t width = in.width();
    for (; !samples.empty(); samples = samples.subspan(width)) {
      const std::size_t row_start = text_.size();
      if (times_) {
        const table::Labels::Entry entry = times_->pop();
        if (entry.absent) continue;
        if (time_from.given()) text_ += entry.cells;
      }
      // An empty line would not look like a row.
      if (width == 1 && text_.size() == row_start && is_missing(samples.front())) text_ += "\"\"";
      for (const double sample : samples.first(width)) append(sample);
      text_.back() = '\n';
      if (text_.size() >= buffer_size) flush();
    }
    if (!file().is_regular() || file().is_in_place()) flush();
  }

  void end() override { flush(); }

  [[nodiscard]] Demand demand() const override { return {45 * static_cast<double>(in.width())}; }

 private:
  static constexpr std::size_t buffer_size = 1 << 16;

  void append(double sample) {
    std::array<char, 32> cell;  // NOLINT(*-member-init): this is the hot loop
    char* end =
        is_missing(sample) ? cell.data() : std::to_chars(cell.data(), &cell.back(), sample).ptr;
    *end++ = ',';
    text_.append(cell.data(), static_cast<std::size_t>(end - cell.data()));
  }

  void flush() {
    // Emptied first, so that what a failed write has half sent is not sent again.
    sending_.swap(text_);
    text_.clear();
    file().write(sending_);
  }

  Texts names{this, "names", "The header. By default, the names of the streams."};
  Text time_from{this, "time_from",
                 "A `csv_in` node whose date or time columns are copied in front."};
  std::shared_ptr<table::Labels> labels_;
  std::shared_ptr<table::Labels::Queue> times_;
  std::string text_;
  std::string sending_;
};

const Registration<CsvOut> registration{
    "csv_out", "Sinks", "Writes a table with one header row, and numbers that read back exactly."};

}  // namespace
}  // namespace foreflow
