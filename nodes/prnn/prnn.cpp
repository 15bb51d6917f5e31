#include "framework/node/catalog.hpp"
#include "nodes/prnn/recurrent.hpp"

namespace foreflow {
namespace {

class Prnn final : public Recurrent {
 public:
  Prnn() : Recurrent({"gauss_newton", "nsg", "sg"}) {}

 private:
  void complete(dsp::PrnnShape& shape) const override {
    shape.modules = modules;
    shape.emphasis = emphasis;
  }

  Count modules{this,
                "modules",
                "How many modules share the weights (M).",
                {.preset = "5", .min = 1, .max = 256}};
  Number emphasis{this,
                  "emphasis",
                  "The error of module i counts this to the power i - 1.",
                  {.preset = "0.9", .min = 0, .max = 4, .meaning = {Meaning::Kind::scale, 1.5}}};
};

const Registration<Prnn> registration{
    "prnn", "Predictors",
    "A pipelined recurrent neural network: modules in a chain that share one weight matrix."};

}  // namespace
}  // namespace foreflow
