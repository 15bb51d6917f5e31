#pragma once

#include "framework/io/encoding.hpp"
#include "framework/node/environment.hpp"

namespace foreflow::io {

/// The finest precision of a run's sound inputs. Sources add theirs in `configure`.
inline Precision& input_precision(Environment& environment) {
  return *environment.shared<Precision>("input");
}

}  // namespace foreflow::io
