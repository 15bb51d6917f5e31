#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

std::vector<FileUse> files_of(const Vertex& vertex);

/// Also through links and redirections. Devices count as different from everything.
bool same_file(const FileUse& a, const FileUse& b);

/// Refuses an output that cannot be written, that is also an input, or that has two writers.
void check_files(const std::vector<FileUse>& files);

}  // namespace foreflow
