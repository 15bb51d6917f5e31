#include "framework/node/catalog.hpp"
#include "nodes/coding/adaptive_steps.hpp"

namespace foreflow {
namespace {

class Dequantiser final : public Phased<Dequantiser> {
 public:
  void prepare() override { steps_.prepare(in.width()); }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      if (!steps_.is_code(in[n][c])) {
        throw FrameFault(n, fmt::format("{} is not a code of this many 'bits'", in[n][c]));
      }
      out[n][c] = steps_.decode(c, in[n][c]);
    }
  }

  void state(Archive& archive) override { steps_.state(archive); }
  [[nodiscard]] bool channelwise() const override { return true; }
  [[nodiscard]] Demand demand() const override { return {15 * static_cast<double>(out.width)}; }

 private:
  Input in{this, "in", "The codes of a `quantiser` with the same parameters."};
  Output out{this, "out", "Exactly that quantiser's `value`.", in};
  AdaptiveSteps steps_{this};
};

const Registration<Dequantiser> registration{"dequantiser", "Coding",
                                             "Turns a quantiser's codes back into samples."};

}  // namespace
}  // namespace foreflow
