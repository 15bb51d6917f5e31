#include "framework/node/catalog.hpp"
#include "nodes/math/fold.hpp"

namespace foreflow {
namespace {

const Registration<Fold<std::plus<>>> registration{"add", "Arithmetic",
                                                   "Sums streams, element by element."};

}  // namespace
}  // namespace foreflow
