#include "framework/io/table/labels.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// A table's reader sees the rows that are absent from it, but not those between two runs.
class Downtime final : public Phased<Downtime> {
 public:
  void prepare() override {
    last_time_ = missing;
    masked_ = 0;
  }
  void start() override {
    Environment& environment = *context.environment;
    times_ = table::Labels::of(time_from, environment)
                 ->subscribe(table::Labels::Want::moment, environment);
  }

  void predict(std::size_t n) {
    if (const auto moment = times_ ? times_->pop().moment : nullptr) note(*moment);
    for (std::size_t c = 0; c < out.width; ++c) out[n][c] = masked_ > 0 ? missing : in[n][c];
    masked_ -= masked_ > 0 ? 1 : 0;
  }

  void state(Archive& archive) override {
    archive("last_time", last_time_);
    archive("step", step_);
    archive.counter("masked", masked_, frames + 1);
  }

 private:
  void note(const table::Moment& moment) {
    if (!moment.instant) return;
    const double time = moment.instant->value;
    const double elapsed = time - std::exchange(last_time_, time);
    if (moment.grid && moment.grid->step > 0) step_ = moment.grid->step;
    if (!std::exchange(resumed_, true) && elapsed > 1.5 * step_) masked_ = *frames;
  }

  Input in{this, "in", "A series from a table."};
  Output out{this, "out", "The same, with a gap where the run has started again late.", in};
  Count frames{this, "frames", "How long that gap is.", {.preset = "4", .min = 1, .max = 1e9}};
  Text time_from{this, "time_from", "The `csv_in` node whose times count. By default, the first."};

  std::shared_ptr<table::Labels::Queue> times_;
  bool resumed_ = false;  ///< This run has seen a time.
  double last_time_ = missing;
  double step_ = missing;
  std::size_t masked_ = 0;
};

const Registration<Downtime> registration{
    "downtime", "Detection",
    "Marks the first frames as missing if time has passed since the state was saved."};

}  // namespace
}  // namespace foreflow
