#include "framework/node/catalog.hpp"
#include "nodes/metrics/scorer.hpp"

namespace foreflow {
namespace {

class Metrics final : public Scorer {
 public:
  Metrics()
      : Scorer("prediction", "What was predicted for the same frame.", dsp::Score::Power::variance,
               "gain_db") {}

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &target, .scored = &estimate};
  }

 private:
  [[nodiscard]] dsp::Score::Power error_power() const override {
    return *measure == "variance" ? dsp::Score::Power::variance : dsp::Score::Power::mean_square;
  }

  [[nodiscard]] bool counts_bits() const override { return true; }

  Choice measure{this,
                 "error_power",
                 "With `variance`, as in the PRNN paper, a constant error costs nothing.",
                 {"mean_square", "variance"}};
};

const Registration<Metrics> registration{
    "metrics", "Sinks",
    "Scores a prediction: `gain_db`, `segmental_gain_db`, `mse`, `bits_per_sample`, `scored` and "
    "`missing`. Refuses one that can see its target."};

}  // namespace
}  // namespace foreflow
