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
};

const Registration<Metrics> registration{
    "metrics", "Sinks",
    "Scores a prediction: `gain_db`, `segmental_gain_db`, `mse`, `scored` and `missing`. Refuses "
    "one that can see its target."};

}  // namespace
}  // namespace foreflow
