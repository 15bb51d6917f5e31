#include "framework/node/catalog.hpp"
#include "nodes/coding/adaptive_steps.hpp"

namespace foreflow {
namespace {

class Quantiser final : public Phased<Quantiser> {
 public:
  void prepare() override { steps_.prepare(in.width()); }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      out[n][c] = steps_.encode(c, in[n][c]);
      value[n][c] = steps_.decode(c, out[n][c]);
    }
  }

  void state(Archive& archive) override { steps_.state(archive); }
  [[nodiscard]] bool channelwise() const override { return true; }
  [[nodiscard]] Demand demand() const override { return {25 * static_cast<double>(out.width)}; }

 private:
  Input in{this, "in", "The signal, as a rule a prediction's residual."};
  Output out{this, "out", "Whole-number codes, from 0 up to 2^bits - 1.", in};
  Output value{this, "value", "What a `dequantiser` makes of them.", in};
  AdaptiveSteps steps_{this};
};

const Registration<Quantiser> registration{
    "quantiser", "Coding",
    "Codes each sample in a few bits, with steps that follow the level of the earlier codes."};

}  // namespace
}  // namespace foreflow
