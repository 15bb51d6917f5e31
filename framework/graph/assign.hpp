#pragma once

#include "framework/node/node.hpp"

namespace foreflow {

/// Gives each parameter of a node its value in `settings`, or its preset. Refuses a key that is
/// neither a parameter nor an input, and a required parameter that is absent.
void assign_parameters(Node& node, const std::string& type, const Value& settings);

}  // namespace foreflow
