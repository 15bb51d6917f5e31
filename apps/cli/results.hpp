#pragma once

#include "apps/cli/commands.hpp"

namespace foreflow::cli {

/// The files that a command writes once its work is done, for the check against clashes.
std::vector<FileUse> result_files(const Arguments& arguments);

/// The same, with `-o`, and with the inputs and graphs that the command reads.
std::vector<FileUse> all_files(const Arguments& arguments);

/// Writes a file whole or not at all.
void write_file(const std::string& path, std::string_view content);

}  // namespace foreflow::cli
