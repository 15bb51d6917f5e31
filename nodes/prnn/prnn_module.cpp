#include "framework/node/catalog.hpp"
#include "nodes/prnn/recurrent.hpp"

namespace foreflow {
namespace {

class PrnnModule final : public Recurrent {
 public:
  PrnnModule() : Recurrent({"nsg", "sg", "gauss_newton"}, {.upstream = &upstream}) {}

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &in, .prediction = &out, .lag = lag};
  }

 private:
  void complete(dsp::PrnnShape& shape) const override {
    shape.lag = lag;
    shape.has_upstream = upstream.wired();
  }

  Input upstream{this,
                 "upstream",
                 "Another module's output, which takes the place of this one's own last output.",
                 {.optional = true}};
  Length lag{this,
             "lag",
             "Predict the input as it was this long ago.",
             {.preset = "0", .min = 0, .max = 1e9}};
};

const Registration<PrnnModule> registration{"prnn_module", "Predictors",
                                            "One recurrent module with weights of its own. A chain "
                                            "of them is a pipeline that can span threads."};

}  // namespace
}  // namespace foreflow
