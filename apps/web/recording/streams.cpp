#include "apps/web/recording/streams.hpp"

#include "framework/io/table/labels.hpp"

namespace foreflow::web {

Streams::Streams(const Graph& graph, Environment& environment, std::size_t recent_step,
                 const Streams* earlier)
    : graph_(graph),
      environment_(environment),
      recent_step_(recent_step),
      tracer_(graph),
      units_(graph.vertices.size()),
      taps_(graph.units.size()) {
  for (std::size_t u = 0; u < graph.units.size(); ++u) {
    for (const std::size_t v : graph.units[u].vertices) units_[v] = u;
  }
  if (earlier) earlier_ = earlier->tracks_;
}

std::shared_ptr<Track> Streams::signal(const Input& input, std::size_t channel) {
  const Strand strand = tracer_.feeding(input, channel);
  const std::string key = tracer_.name_of(strand);
  std::shared_ptr<Track>& track = tracks_[key];
  if (track) return track;
  const std::string name = name_of(input, channel);
  track = earlier_.contains(key) && earlier_.at(key)->name() == name
              ? earlier_.at(key)
              : std::make_shared<Track>(name, Track::Kind{true, true, recent_step_});
  taps_[units_[strand.wire.vertex]].push_back({&graph_.output(strand.wire), strand.channel, track});
  return track;
}

std::shared_ptr<Track> Streams::new_track(std::string name, bool spectral) const {
  return std::make_shared<Track>(std::move(name), Track::Kind{false, spectral, recent_step_});
}

std::string Streams::name_of(const Input& input, std::size_t channel) {
  const Strand strand = tracer_.feeding(input, channel);
  const Strand origin = tracer_.origin(strand, false).strand;
  std::string name = tracer_.name_of(strand);
  if (name != tracer_.name_of(origin)) return name;
  const std::vector<std::string>& columns =
      environment_.shared<table::Labels>(graph_.vertices[origin.wire.vertex].name())->columns;
  return origin.channel < columns.size() && !columns[origin.channel].empty()
             ? columns[origin.channel]
             : name;
}

void Streams::see(std::size_t unit, std::size_t first_frame, std::size_t frames) const {
  for (const Tap& tap : taps_[unit])
    record(*tap.track, first_frame, frames,
           [&](std::size_t n) { return (*tap.output)[n][tap.channel]; });
}

}  // namespace foreflow::web
