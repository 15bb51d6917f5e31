#include "framework/node/catalog.hpp"
#include "nodes/linear/normalised_linear.hpp"

namespace foreflow {
namespace {

class Nlms final : public NormalisedLinear {};

const Registration<Nlms> registration{"nlms", "Predictors",
                                      "A linear filter trained by normalised least mean squares."};

}  // namespace
}  // namespace foreflow
