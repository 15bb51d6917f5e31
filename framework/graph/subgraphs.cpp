#include "framework/graph/subgraphs.hpp"

#include "framework/base/text.hpp"

namespace foreflow {

const Description& Subgraphs::find(const Value& type) {
  std::string key = type.scalar("type");
  if (const auto given = options_.subgraphs.find(key); given != options_.subgraphs.end()) {
    return given->second;
  }
  std::error_code ignored;
  if (names_a_file(key)) {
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
      return Description::from_text(found->second, "graphs/library/" + type.text + ".yaml");
    }
  }
  refuse(type.where, "unknown type {}; {}", quote(type.text),
         suggest(type.text, catalog().names()));
}

}  // namespace foreflow
