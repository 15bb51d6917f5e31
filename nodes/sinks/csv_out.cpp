#include <charconv>

#include "framework/base/text.hpp"
#include "framework/io/table/cells.hpp"
#include "framework/io/table/labels.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/sinks/file_sink.hpp"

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

  void prepare() override {
    if (!time_from.given()) return;
    labels_ = context.environment->shared<table::Labels>(time_from);
    if (!labels_->has_source) {
      refuse(time_from.where(), "'time_from' must name a 'csv_in' node, and {} is none",
             quote(*time_from));
    }
  }

  void start() override {
    if (labels_ && std::exchange(labels_->has_sink, true)) {
      refuse(time_from.where(), "another sink already takes its time from {}; only one can",
             quote(*time_from));
    }
    FileSink::start();
    text_.reserve(2 * buffer_size);
    if (labels_) text_ = labels_->header;
    if (text_.empty()) labels_.reset();
    for (std::size_t c = 0; c < in.width(); ++c) {
      text_ += table::text_cell(names.given() ? (*names)[c] : in.channels[c].name) + ',';
    }
    text_.back() = '\n';
  }

  void run(std::size_t frames) override {
    const std::span<const double> samples = block(frames);
    const std::size_t width = in.width();
    for (std::size_t n = 0; n < frames; ++n) {
      if (labels_) text_ += labels_->pop();
      // An empty line would not look like a row.
      if (width == 1 && !labels_ && is_missing(samples[n])) text_ += "\"\"";
      for (const double sample : samples.subspan(n * width, width)) append(sample);
      text_.back() = '\n';
      if (text_.size() >= buffer_size) flush();
    }
    if (!file().is_regular() || file().is_in_place()) flush();
  }

  void finish() override {
    if (labels_) labels_->has_sink = false;
    flush();
  }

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
    write(text_);
    text_.clear();
  }

  Texts names{this, "names", "The header. By default, the names of the streams."};
  Text time_from{this, "time_from",
                 "A `csv_in` node whose date or time columns are copied in front."};
  std::shared_ptr<table::Labels> labels_;
  std::string text_;
};

const Registration<CsvOut> registration{
    "csv_out", "Sinks", "Writes a table with one header row, and numbers that read back exactly."};

}  // namespace
}  // namespace foreflow
