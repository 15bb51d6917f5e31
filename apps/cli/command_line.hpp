#pragma once

#include <functional>
#include <span>

namespace foreflow::cli {

/// The work that a command line asks for. Refuses one that makes no sense.
std::function<void()> parse_command_line(std::span<char*> words);

}  // namespace foreflow::cli
