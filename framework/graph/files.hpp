#pragma once

#include "framework/graph/graph.hpp"

namespace foreflow {

std::vector<FileUse> files_of(const Vertex& vertex);

/// Also through links and redirections. Devices count as different from everything.
bool same_file(const FileUse& a, const FileUse& b);

/// Whether an input is a pipe or the like, which can be read only once.
bool is_stream(const std::string& path);

/// Refuses an output that cannot be written, that is also an input, or that has two writers, and a
/// stream that has two readers.
void check_files(const std::vector<FileUse>& files);

}  // namespace foreflow
