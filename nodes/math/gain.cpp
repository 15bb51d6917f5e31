#include "framework/node/catalog.hpp"
#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

class Gain final : public Elementwise<Gain> {
 public:
  void prepare() override { retune(); }
  void retune() override { ratio_ = factor / divisor; }

  [[nodiscard]] auto function() const {
    return [factor = ratio_, offset = *offset](double x) { return (factor * x) + offset; };
  }

  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, channel};
  }

 private:
  Number factor{this, "factor", "Multiplies each sample.", {.preset = "1", .live = true}};
  Number divisor{this, "divisor", "Divides it.", {.preset = "1", .positive = true, .live = true}};
  Number offset{this, "offset", "Is then added.", {.preset = "0", .live = true}};
  double ratio_ = 1;
};

const Registration<Gain> registration{"gain", "Arithmetic", "Scales and shifts a signal."};

}  // namespace
}  // namespace foreflow
