#include "framework/node/catalog.hpp"
#include "nodes/math/past.hpp"

namespace foreflow {
namespace {

class Delay final : public Phased<Delay> {
 public:
  void configure() override { in.options.phase = samples.is_zero() ? Phase::first : Phase::second; }
  void prepare() override { past_ = Past(samples, in.width()); }

  void predict(std::size_t n) {
    const std::size_t width = out.width;
    const double* from = samples == 0 ? in[n].data() : past_.next() - (samples * width);
    // Most frames in a loop are one number, too short to be worth a call.
    if (width == 1) {
      std::memcpy(&out.data[n], from, sizeof(double));
    } else {
      std::copy_n(from, width, out[n].data());
    }
  }

  void learn(std::size_t n) {
    if (samples > 0) past_.push(in[n]);
  }

  void run(std::size_t frames) override {
    if (samples == 0) return Phased::run(frames);
    past_.push(in, frames, [this](std::size_t n, std::size_t count, const double* x) {
      std::copy_n(x - (samples * out.width), count * out.width, out[n].data());
    });
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] Demand demand() const override {
    return {1, Past::numbers(static_cast<double>(samples * in.width()))};
  }
  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, channel, samples};
  }

 private:
  Input in{this, "in", "The signal.", {.phase = Phase::second}};
  Output out{this, "out", "The signal, later.", in};
  Length samples{this, "samples", "By how much.", {.preset = "1", .min = 0, .max = 1e12}};
  Past past_;
};

const Registration<Delay> registration{"delay", "Arithmetic",
                                       "Delays a signal. A feedback loop needs one."};

}  // namespace
}  // namespace foreflow
