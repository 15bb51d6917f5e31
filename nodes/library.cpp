#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

/// The subgraphs of graphs/library are compiled in, so they are found wherever the program is.
bool add_library_graphs() noexcept {
  const std::initializer_list<std::pair<std::string_view, std::string_view>> files{
#include "library_graphs.inc"
  };
  for (const auto& [name, yaml] : files) {
    catalog().library.emplace(name.substr(0, name.rfind('.')), yaml);
  }
  return true;
}

[[maybe_unused]] const bool added = add_library_graphs();

}  // namespace
}  // namespace foreflow
