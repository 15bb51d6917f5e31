#include <algorithm>

#include "framework/io/file_sink.hpp"
#include "framework/io/table/labels.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/anomaly/causes.hpp"

namespace foreflow {
namespace {

class EventsOut final : public FileSink {
 public:
  EventsOut() { in.help = "The flags of an `alarm`."; }

  void check() const override {
    for (const Input* port : {&cause, &length, &value, &prediction}) require_same_width(*port, in);
    if (names.given() && names->size() != in.width())
      refuse(names.where(), "'names' needs one name for each channel");
  }
  void prepare() override {
    labels_ = table::Labels::of(time_from, *context.environment);
    open_.assign(in.width(), {});
  }
  void start() override {
    times_ = labels_->subscribe(table::Labels::Want::moment, *context.environment);
    FileSink::start();
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      const table::Labels::Entry entry = times_ ? times_->pop() : table::Labels::Entry{};
      rows_ += entry.absent ? 0 : 1;
      for (std::size_t c = 0; c < in.width(); ++c) {
        if (in[n][c] == 1 || !(length[n][c] > 0)) close(c, "");
        if (in[n][c] == 1) raise(n, c, entry);
        open_[c].length = std::max(open_[c].length, length[n][c]);
      }
    }
  }

  void finish() override {
    for (std::size_t c = 0; c < open_.size(); ++c) close(c, "+");
    FileSink::finish();
  }

 private:
  struct Event {
    std::string when;  ///< empty if there is none
    std::string what;
    double length = 0;
  };

  [[nodiscard]] bool is_stream() const { return context.environment->irreplaceable; }

  /// Control characters could command a terminal.
  static std::string plain(std::string text) {
    std::ranges::replace_if(text, [](unsigned char c) { return c < ' ' || c == 0x7f; }, ' ');
    return text;
  }

  [[nodiscard]] std::string time_of(const table::Labels::Entry& entry) const {
    if (time_from.given() && entry.moment && !entry.moment->stamp.empty())
      return plain(entry.moment->stamp);
    if (context.rate > 0)
      return fmt::format("{:.4f} s", static_cast<double>(rows_ - 1) / context.rate);
    return fmt::format("row {}", rows_);
  }

  /// A stream's reader cannot wait for the event to end.
  void raise(std::size_t n, std::size_t c, const table::Labels::Entry& entry) {
    const auto code = static_cast<std::size_t>(
        std::clamp(std::fmax(cause[n][c], 1), 1.0, static_cast<double>(causes.size())));
    const std::string column =
        in.width() == 1 ? "" : (names.given() ? plain((*names)[c]) : std::to_string(c + 1)) + ": ";
    open_[c] = {time_of(entry), fmt::format("{:>11.6g}  {:>11.6g}  {}{}", value[n][c],
                                            prediction[n][c], column, causes.at(code - 1).words)};
    if (is_stream()) write_line(open_[c].when, "began", open_[c].what);
  }

  /// `mark` follows the length.
  void close(std::size_t c, std::string_view mark) {
    const Event event = std::exchange(open_[c], {});
    if (event.when.empty() || (is_stream() && event.length <= 1)) return;
    write_line(event.when, fmt::format("{}{}", event.length, event.length > 1 ? mark : ""),
               event.what);
  }

  void write_line(const std::string& when, std::string_view lasted, const std::string& what) {
    std::string text;
    if (width_ == 0) {
      width_ = std::max<std::size_t>(when.size(), 12);
      text = fmt::format("{:<{}}  {:>6}  {:>11}  {:>11}  why\n", "when", width_, "rows", "value",
                         "expected");
    }
    opened().write(text + fmt::format("{:<{}}  {:>6}  {}\n", when, width_, lasted, what));
  }

  Input cause{this, "cause", "The alarm's output of that name."};
  Input length{this, "length", "Likewise."};
  Input value{this, "value", "The series."};
  Input prediction{this, "prediction", "What was expected of it."};
  Texts names{this, "names", "Of the channels, if there are several."};
  Text time_from{this, "time_from", "A `csv_in` node whose times say when."};

  std::shared_ptr<table::Labels> labels_;
  std::shared_ptr<table::Labels::Queue> times_;
  std::vector<Event> open_;
  std::size_t rows_ = 0;
  std::size_t width_ = 0;  ///< of the first column, once there is a header
};

const Registration<EventsOut> registration{
    "events_out", "Sinks",
    "Lists alarms for people to read: when, for how long, the value, what was expected, and why."};

}  // namespace
}  // namespace foreflow
