#pragma once

#include "framework/node/node.hpp"

namespace foreflow {

/// Throws the exception being handled again; a `Failure` or foreign exception gains the node's
/// name.
[[noreturn]] void rethrow_from(const Node& node, std::size_t first_frame = 0);

}  // namespace foreflow
