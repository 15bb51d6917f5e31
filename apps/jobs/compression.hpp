#pragma once

#include "framework/lossless/lossless.hpp"

namespace foreflow::jobs {

/// For compressing with a predictor or a whole model that is named as after `--with`. If there is
/// `yaml`, that is its graph, and `name` is only its place.
lossless::Options compression_with(const std::string& name, const std::string& yaml = "");

}  // namespace foreflow::jobs
