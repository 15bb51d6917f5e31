#pragma once

#include "framework/io/alphabet.hpp"
#include "framework/node/node.hpp"

namespace foreflow::io {

/// What a program lends to a `range_coder` node. Without them, the node only counts.
struct SampleCoding {
  RangeCoder* coder = nullptr;
  const Alphabet* alphabet = nullptr;

  static SampleCoding& of(const Node& node) {
    return *node.context.environment->shared<SampleCoding>(node.context.name);
  }
};

}  // namespace foreflow::io
