#include "framework/runtime/snapshot.hpp"

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

using Fields = Snapshot::Fields;

class Recorder final : public Archive {
 public:
  Fields fields;

 private:
  void transfer(const std::string& name, std::size_t count, const Accessor& at) override {
    std::vector<double>& numbers = fields[name];
    numbers.reserve(count);
    for (std::size_t i = 0; i < count; ++i) numbers.push_back(at(i));
  }
};

class Player final : public Archive {
 public:
  explicit Player(const Fields& fields) : fields_(fields) {}

 private:
  void transfer(const std::string& name, std::size_t count, const Accessor& at) override {
    const auto found = fields_.find(name);
    if (found == fields_.end() || found->second.size() != count) {
      refuse({}, "it has no field {} of {} numbers", quote(name), count);
    }
    for (std::size_t i = 0; i < count; ++i) at(i) = found->second[i];
  }

  const Fields& fields_;
};

void check_fit(const Snapshot& stored, const Snapshot& present) {
  for (const auto& [name, entry] : present.nodes) {
    const auto found = stored.nodes.find(name);
    if (found == stored.nodes.end()) refuse({}, "it has nothing for the node {}", quote(name));
    const Identity& then = found->second.identity;
    const auto compare = [&, &name = name, &now = entry.identity](const std::string& key) {
      // A setting that only one side knows was added by a later release.
      if (!then.contains(key) || !now.contains(key) || then.at(key) == now.at(key)) return;
      refuse({}, "{} of {} is {} in the graph but {} in the state", key, quote(name),
             quote(now.at(key)), quote(then.at(key)));
    };
    compare("type");
    for (const auto& setting : then) compare(setting.first);
  }
  for (const auto& entry : stored.nodes) {
    if (present.nodes.contains(entry.first)) continue;
    refuse({}, "it is for a node {}, which the graph lacks", quote(entry.first));
  }
}

/// Version 2 added the group "gap" to predictors. Its numbers start as NaN, which sets no bound.
Snapshot migrated(Snapshot stored, const Snapshot& present) {
  for (const auto& [node, entry] : present.nodes) {
    for (const auto& [name, numbers] : entry.fields) {
      if (name.starts_with("gap/"))
        stored.nodes[node].fields.try_emplace(name, numbers.size(), missing);
    }
  }
  return stored;
}

void restore(const Snapshot& snapshot, const Graph& graph) {
  for (const Vertex& vertex : graph.vertices) {
    const auto found = snapshot.nodes.find(vertex.name());
    if (found == snapshot.nodes.end() || vertex.is_internal()) continue;
    Snapshot::play(found->second.fields, [&](Archive& archive) { vertex.node->state(archive); });
  }
}

}  // namespace

Fields Snapshot::fields_of(const std::function<void(Archive&)>& state) {
  Recorder recorder;
  state(recorder);
  return std::move(recorder.fields);
}

void Snapshot::play(const Fields& fields, const std::function<void(Archive&)>& state) {
  Player player(fields);
  state(player);
}

Snapshot Snapshot::of(const Graph& graph) {
  Snapshot snapshot;
  snapshot.library = graph.library_used;
  for (const Vertex& vertex : graph.vertices) {
    if (vertex.node->role() != Role::filter) continue;
    Fields fields = fields_of([&](Archive& archive) { vertex.node->state(archive); });
    if (!fields.empty()) snapshot.nodes[vertex.name()] = {identity_of(vertex), std::move(fields)};
  }
  for (const Source* source : graph.sources()) {
    if (const Bookmark mark = source->bookmark(); !mark.text.empty())
      snapshot.bookmarks[source->context.name] = mark.text;
  }
  return snapshot;
}

void Snapshot::apply_to(const Graph& graph) const {
  const Snapshot before = of(graph);
  try {
    check_fit(*this, before);
    format == latest_format ? restore(*this, graph) : restore(migrated(*this, before), graph);
  } catch (const Refusal& misfit) {
    restore(before, graph);
    refuse({origin}, "this state does not fit the graph: {}; load it into the graph that saved it",
           misfit.what());
  }
}

}  // namespace foreflow
