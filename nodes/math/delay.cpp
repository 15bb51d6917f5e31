#include "framework/node/catalog.hpp"
#include "nodes/math/past.hpp"

namespace foreflow {
namespace {

class Delay final : public Phased<Delay> {
 public:
  void configure() override { in.options.phase = samples.is_zero() ? Phase::first : Phase::second; }
  void prepare() override { past_ = Past(samples, in.width()); }

  void predict(std::size_t n) { copy_frame(samples == 0 ? in[n] : past_.oldest(), out[n].data()); }

  void learn(std::size_t n) {
    if (samples > 0) past_.push(in[n]);
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] Demand demand() const override {
    return {2, static_cast<double>(samples * in.width())};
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
