#pragma once

#include <string>
#include <vector>

#include "framework/runtime/summary.hpp"

namespace foreflow::cli {

using Table = std::vector<std::vector<std::string>>;

/// To standard output, or to standard error when that is taken by data.
void print(std::string_view text, bool data_on_stdout = false);
/// To standard error, where a failure to write is of no consequence.
void note(std::string_view text);
void warn(const std::vector<std::string>& warnings);

/// Columns from `first_number` on are set flush right.
std::string aligned(const Table& rows, std::size_t first_number = 1);
/// "-" if the figure is undefined.
std::string fixed(double figure, int decimals = 2);
/// With the precision that suits a figure of this name.
std::string figure_text(const std::string& name, double figure);

/// The scores and the length of a run.
std::string describe(const Summary& summary);
/// Each node's cost and thread.
std::string describe_profile(const Summary& summary);

}  // namespace foreflow::cli
