#pragma once

#include "apps/cli/arguments.hpp"

namespace foreflow::cli {

/// The files that a command writes once its work is done, for the check against clashes.
std::vector<FileUse> result_files(const Arguments& arguments);

/// The same, with `-o`, and with the inputs and graphs that the command reads.
std::vector<FileUse> all_files(const Arguments& arguments);

/// Whether one of them is written to standard output.
bool takes_stdout(const std::vector<FileUse>& files);

}  // namespace foreflow::cli
