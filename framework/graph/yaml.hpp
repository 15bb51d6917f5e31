#pragma once

#include <string>

#include "framework/base/value.hpp"

namespace foreflow {

/// Reads one YAML document, with its aliases expanded. Refuses the slips that people make, such as
/// tabs, open quotes, decimal commas and repeated keys, by name. `file` is for messages and paths.
Value parse_yaml(const std::string& text, const std::string& file);

/// A value typed on a command line: YAML if it is a list, else plain text.
Value parse_argument(const std::string& text, const std::string& origin);

/// YAML that `parse_yaml` reads back as `document`.
std::string to_yaml(const Value& document);

}  // namespace foreflow
