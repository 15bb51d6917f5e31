#include "nodes/linear/nlms.hpp"

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

const Registration<Nlms> registration{"nlms", "Predictors",
                                      "A linear filter trained by normalised least mean squares."};

}  // namespace
}  // namespace foreflow
