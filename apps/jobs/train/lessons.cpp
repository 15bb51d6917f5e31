#include "apps/jobs/train/lessons.hpp"

#include <set>

#include "framework/base/hash.hpp"
#include "framework/base/text.hpp"

namespace foreflow::jobs {
namespace {

Processor hosting(const Predictor& predictor, const Clip& clip) {
  LoadOptions options{.rate = clip.rate, .channels = {clip.channels}};
  Description graph = predictor.hosted(options);
  return Processor(std::move(graph), std::move(options));
}

/// "predictor[2]/inner/network" is "inner.network" in a setting.
std::string setting_name(const std::string& node) {
  std::string name;
  bool in_brackets = false;
  for (const char c : node.substr(std::min(node.find('/'), node.size() - 1) + 1)) {
    if (c == '[' || (in_brackets && c == ']')) {
      in_brackets = c == '[';
    } else if (!in_brackets) {
      name += c == '/' ? '.' : c;
    }
  }
  return name;
}

}  // namespace

Classroom::Classroom(const Predictor& predictor, const Clip& clip)
    : processor_(hosting(predictor, clip)) {
  std::set<std::string> names;
  for (const Vertex& vertex : processor_.graph().vertices) {
    if (auto* node = dynamic_cast<Trainable*>(vertex.node.get())) {
      copies_.push_back(node);
      names.insert(name_ = setting_name(vertex.name()));
    }
  }
  if (names.empty()) {
    refuse({},
           "for '{}', {} has no node to train; use 'speech', or add a 'trained_prnn' to a graph",
           clip.name, quote(predictor.label()));
  }
  if (names.size() > 1) {
    refuse({}, "{} has several nodes to train ({}); train each in a graph of its own",
           quote(predictor.label()), list_of({names.begin(), names.end()}));
  }
}

std::uint64_t Classroom::hash() const {
  std::uint64_t hash = 0;
  const Graph& graph = processor_.graph();
  for (const Vertex& vertex : graph.vertices) {
    hash = hash_of(vertex.type, hash);
    for (const Parameter* parameter : vertex.node->declared.parameters)
      hash = hash_of(parameter->canonical(), hash);
    for (const std::vector<Wire>& port : vertex.wires) {
      for (const Wire& wire : port) hash = hash_of(graph.name_of(wire), hash);
    }
  }
  return hash;
}

void Classroom::record(const Excerpt& excerpt, std::size_t channel, Lesson& lesson) {
  const Clip& clip = *excerpt.clip;
  lesson.features.clear();
  lesson.targets.clear();
  copies_[channel % copies_.size()]->record_into(lesson);
  lesson.features.reserve((excerpt.end - excerpt.begin) * lesson.width);
  processor_.process(
      std::span(clip.samples)
          .subspan(excerpt.begin * clip.channels, (excerpt.end - excerpt.begin) * clip.channels),
      {});
  for (Lesson::Target& target : std::span(lesson.targets).first(excerpt.unscored))
    target.error = missing;
}

}  // namespace foreflow::jobs
