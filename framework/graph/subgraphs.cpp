#include "framework/graph/subgraphs.hpp"

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

constexpr std::string_view carried_folder = "<saved>/";

}  // namespace

bool is_carried(const Location& where) {
  return where.file.starts_with(carried_folder);
}

const Description& Subgraphs::find(const Value& type) {
  std::string key = type.scalar("type");
  if (const auto given = options_.subgraphs.find(key); given != options_.subgraphs.end()) {
    return given->second;
  }
  std::error_code ignored;
  if (names_a_file(key)) {
    if (is_carried(type.where)) {
      refuse(type.where,
             "a graph that comes inside a data file cannot read {}; do not trust that file",
             quote(key));
    }
    key = "file:" + std::filesystem::weakly_canonical(input_path(type), ignored).string();
  }
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  Description description = read(type);
  if (!description.is_subgraph()) {
    refuse(type.where, "{} is not a subgraph; give it 'inputs' and 'outputs'", quote(type.text));
  }
  return known_[key] = std::move(description);
}

Description Subgraphs::read(const Value& type) {
  if (names_a_file(type.text)) {
    return Description::from_file(graph_.graph_files.emplace_back(input_path(type)), type.where);
  }
  for (const Library* library :
       {&options_.library, static_cast<const Library*>(&catalog().library)}) {
    if (const auto found = library->find(type.text); found != library->end()) {
      graph_.library_used.insert(*found);
      const std::string_view folder =
          library == &options_.library ? carried_folder : "graphs/library/";
      return Description::from_text(found->second, fmt::format("{}{}.yaml", folder, type.text));
    }
  }
  refuse(type.where, "unknown type {}; {}", quote(type.text),
         suggest(type.text, catalog().names()));
}

}  // namespace foreflow
