#pragma once

#include "framework/io/table/layout.hpp"
#include "framework/io/table/timeline.hpp"

/// Several series in one table would be taken for one that jumps about, so they are refused.
namespace foreflow::table {

/// `rows` are the first few.
void refuse_interleaved(Layout& layout, std::span<const Record> rows, const std::string& file);

/// For a `row` whose time is earlier than that of the `previous`. Returns if nothing but its clock
/// seems amiss.
void refuse_stacked(Layout& layout, const Record& first, const Record& previous, const Record& row,
                    bool far_back, const std::string& file);

}  // namespace foreflow::table
