#include "framework/learn/score.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/echo/delay_finder.hpp"

namespace foreflow {
namespace {

class EchoMeter final : public Meter {
 public:
  void check() const override {
    for (const Input* port : {&reference, &microphone, &cleaned}) require_one_channel(*port);
  }

  void prepare() override {
    score_ =
        dsp::Score(1, context.rate, dsp::Score::Power::mean_square, dsp::Score::Power::mean_square);
    finder_ = std::make_unique<dsp::DelayFinder>();
    frames_ = 0;
  }

  void run(std::size_t frames) override {
    for (std::size_t n = 0; n < frames; ++n) {
      finder_->add(reference[n][0], microphone[n][0]);
      const double removed = microphone[n][0] - cleaned[n][0];
      if (frames_++ >= skip) score_.add(microphone[n].data(), &removed, 1);
    }
  }

  void report(Report& report) override {
    report.figures["echo_reduction_db"] = score_.gain_db();
    const auto delay = finder_->delay();
    report.figures["echo_delay"] = delay ? static_cast<double>(*delay) : missing;
    if (delay && *delay < 0) {
      report.warnings.push_back(
          fmt::format("the echo comes {} frames before its reference, where no filter can reach; "
                      "delay the microphone by {} "
                      "frames more (the canceller's 'delay')",
                      -*delay, 8 - *delay));
    } else if (delay && order.given() && static_cast<std::size_t>(*delay) >= order) {
      report.warnings.push_back(
          fmt::format("the echo comes {} frames after its reference, beyond the filter's {} taps; "
                      "raise 'order', or delay the reference",
                      *delay, *order));
    }
  }

  [[nodiscard]] Demand demand() const override { return {60, 1e5}; }

 private:
  Input reference{this, "reference", "What causes the echo or noise."};
  Input microphone{this, "microphone", "The signal before cancelling."};
  Input cleaned{this, "cleaned", "The signal after it."};
  Length order{this, "order", "The canceller's length, to warn of an echo beyond it."};
  Length skip{this, "skip", "Frames left unscored at the start.", {.preset = "0"}};
  dsp::Score score_;
  std::unique_ptr<dsp::DelayFinder> finder_;
  std::size_t frames_ = 0;
};

const Registration<EchoMeter> registration{
    "echo_meter", "Sinks",
    "Scores a canceller: `echo_reduction_db`, and `echo_delay` in frames (up to 4000 either way). "
    "Warns if the reference is misaligned."};

}  // namespace
}  // namespace foreflow
