#pragma once

#include <string>

#include "framework/base/error.hpp"

namespace foreflow {

/// All of a file. Refuses one that cannot be read or exceeds `most_bytes`; the message points to
/// `named_at`, the place that asked for it.
std::string read_file(const std::string& path, std::size_t most_bytes,
                      const Location& named_at = {});

}  // namespace foreflow
