#include "framework/learn/adaptive.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/linear/lattice_model.hpp"

namespace foreflow {
namespace {

class Lattice final : public Adaptive {
 public:
  Lattice() : Adaptive("The signal to predict.", Phase::second, {.upstream = &reference}) {}

 private:
  void check() const override {
    Adaptive::check();
    if (order % 8 != 0) refuse(order.where(), "'order' must be a multiple of 8");
  }

  [[nodiscard]] Demand channel_demand() const override {
    const auto stages = static_cast<double>(order);
    return {(reference.wired() ? 2 : 1) * (25 + (0.4 * stages)), 100 + (10 * stages)};
  }
  [[nodiscard]] std::size_t weight_count() const override { return 8 * in.width(); }

  dsp::Model make_model(dsp::Channels channels) override {
    return dsp::make_lattice(channels, {order, static_cast<double>(memory)});
  }

  Input reference{this,
                  "reference",
                  "A related signal whose present frame may be used. Once it is not 0, it "
                  "takes half of the stages.",
                  {.optional = true}};
  Count order{
      this, "order", "How many stages; a multiple of 8.", {.preset = "32", .min = 8, .max = 1e9}};
  Length memory{this,
                "memory",
                "How long the past counts. Make it several times the order.",
                {.preset = "500", .min = 8, .max = 1e12, .meaning = meanings::order}};
};

const Registration<Lattice> registration{
    "lattice", "Predictors",
    "RLS in lattice form, whose cost grows only in proportion to its order. Its `weights` say how "
    "far it trusts each eighth of its stages."};

}  // namespace
}  // namespace foreflow
