#include "framework/node/catalog.hpp"
#include "nodes/math/fold.hpp"

namespace foreflow {
namespace {

const Registration<Fold<std::minus<>>> registration{
    "subtract", "Arithmetic", "Takes the other streams from the first, element by element."};

}  // namespace
}  // namespace foreflow
