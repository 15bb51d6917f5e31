#include "framework/node/asset.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

using Files = std::initializer_list<std::pair<std::string_view, std::string_view>>;

template <class Map>
void add(Files files, Map& by_stem) {
  for (const auto& [name, content] : files)
    by_stem.emplace(name.substr(0, name.rfind('.')), content);
}

/// The files of graphs/library are compiled in, so they are found wherever the program is.
bool add_library() noexcept {
  add(
      {
#include "library_graphs.inc"
      },
      catalog().library);
  add(
      {
#include "library_weights.inc"
      },
      built_in_assets());
  return true;
}

[[maybe_unused]] const bool added = add_library();

}  // namespace
}  // namespace foreflow
