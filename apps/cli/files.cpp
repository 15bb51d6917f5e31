#include "apps/cli/files.hpp"

#include <algorithm>

#include <unistd.h>

#include "framework/io/destination.hpp"

namespace foreflow::cli {

std::vector<FileUse> result_files(const Arguments& arguments) {
  std::vector<FileUse> files;
  for (const auto& [path, option] :
       {std::pair(arguments.summary, "--summary"), std::pair(arguments.report, "--report"),
        std::pair(arguments.save_state, "--save-state")}) {
    if (!path.empty()) files.push_back({path, Path::Use::write, option});
  }
  // Carrying on from a state and saving over it loses nothing.
  std::error_code absent;
  if (!arguments.load_state.empty() &&
      !std::filesystem::equivalent(arguments.load_state, arguments.save_state, absent)) {
    files.push_back({arguments.load_state, Path::Use::read, "--load-state"});
  }
  return files;
}

std::vector<FileUse> all_files(const Arguments& arguments) {
  std::vector<FileUse> files = result_files(arguments);
  if (!arguments.output.empty()) files.push_back({arguments.output, Path::Use::write, "-o"});
  for (const std::string& input : arguments.inputs) {
    files.push_back({input, Path::Use::read, "this command"});
  }
  if (names_a_file(arguments.graph)) {
    files.push_back({arguments.graph, Path::Use::read, "this command"});
  }
  return files;
}

bool takes_stdout(const std::vector<FileUse>& files) {
  return std::ranges::any_of(files, [](const FileUse& file) {
    return file.use == Path::Use::write && Destination(file.path).descriptor == STDOUT_FILENO;
  });
}

}  // namespace foreflow::cli
