#include "framework/node/catalog.hpp"
#include "nodes/math/fold.hpp"

namespace foreflow {
namespace {

const Registration<Fold<std::multiplies<>>> registration{"multiply", "Arithmetic",
                                                         "Multiplies streams, element by element."};

}  // namespace
}  // namespace foreflow
