#include "framework/node/catalog.hpp"

#include <dlfcn.h>

#include <ranges>
#include <set>

namespace foreflow {
namespace {

/// Registration runs inside the dynamic loader, where nothing may throw, so problems wait here.
std::string& registration_problem() {
  static std::string problem;
  return problem;
}

}  // namespace

std::vector<std::string> Catalog::names() const {
  std::vector names(std::from_range, std::views::keys(types));
  names.append_range(std::views::keys(library));
  return names;
}

Catalog& catalog() {
  static Catalog instance;
  return instance;
}

void register_node(const char* built_for, const char* name, const char* group, const char* help,
                   std::unique_ptr<Node> (*make)()) noexcept {
  if (std::string_view(built_for) != version) {
    registration_problem() =
        fmt::format("it was built for foreflow {}, and this is {}; rebuild it", built_for, version);
  } else if (catalog().library.contains(name) ||
             !catalog().types.emplace(name, NodeType{name, group, help, make}).second) {
    registration_problem() = fmt::format("the type '{}' exists already; rename the node", name);
  }
}

void load_plugin(const std::string& path) {
  static std::set<void*> loaded;
  registration_problem().clear();
  const std::size_t known = catalog().types.size();
  void* plugin = dlopen(std::filesystem::absolute(path).c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!plugin) {
    refuse({path}, "cannot load this plugin: {}; check the path, and build it for foreflow {}",
           dlerror(), version);  // NOLINT(concurrency-mt-unsafe): glibc keeps it per thread
  }
  if (!registration_problem().empty()) {
    refuse({path}, "cannot use this plugin: {}", registration_problem());
  }
  if (catalog().types.size() == known && !loaded.contains(plugin)) {
    refuse({path}, "this plugin adds no node to foreflow {}; build it for this version", version);
  }
  loaded.insert(plugin);
}

}  // namespace foreflow
