#include "apps/web/recording/recorder.hpp"

#include <algorithm>
#include <bit>
#include <ranges>

namespace foreflow::web {
namespace {

constexpr std::size_t most_tracks = 256;
constexpr std::size_t most_channels = 64;
constexpr std::size_t most_probes = 4;
constexpr std::size_t most_probed_channels = 4;

/// So that `Extent::recent` is between half a minute and a minute.
std::size_t recent_step(double rate) {
  return std::bit_ceil(static_cast<std::size_t>(std::ceil(30 * rate / Track::recent_stretches)));
}

}  // namespace

void Recorder::adopt(const Graph& graph, Environment& environment) {
  graph_ = &graph;
  environment_ = &environment;
  probes_.clear();
  watch_views();
  connect();
  follow_time();

  const std::scoped_lock lock(progress_mutex_);
  blocks_done_ = std::vector<std::atomic<std::size_t>>(graph.units.size());
  unit_names_.clear();
  for (const Unit& unit : graph.units)
    unit_names_.push_back(graph.vertices[unit.vertices.front()].name());
}

/// A node that was in the last graph keeps its panel. Where no node has a view, the page shows what
/// the graph puts out.
void Recorder::watch_views() {
  std::vector<Watch> earlier = std::exchange(watches_, {});
  const auto watch = [&](std::unique_ptr<Panel> (*panel_of)(const Node&)) {
    for (std::size_t v = 0; v < graph_->vertices.size(); ++v) {
      const Vertex& vertex = graph_->vertices[v];
      const auto kept = std::ranges::find(earlier, vertex.node, &Watch::node);
      std::unique_ptr<Panel> panel = panel_of(*vertex.node);
      if (panel && kept != earlier.end()) panel = std::move(kept->panel);
      if (panel) watches_.push_back({vertex.name(), vertex.node, std::move(panel), v});
    }
  };
  watch(Panel::of);
  if (watches_.empty())
    watch([](const Node& node) {
      return node.role() == Role::sink ? Panel::of_input(node) : nullptr;
    });
}

void Recorder::connect() {
  streams_ = std::make_unique<Streams>(*graph_, *environment_,
                                       served_ ? recent_step(graph_->rate) : 0, streams_.get());
  panels_.assign(graph_->units.size(), {});
  const auto attach = [this](Watch& watch, std::size_t channels) {
    watch.panel->connect(*streams_, channels);
    panels_[streams_->unit_of(watch.vertex)].push_back(watch.panel.get());
  };
  const std::size_t tracks = std::min(most_tracks, bytes_ / Track::least_bytes);
  const std::size_t channels =
      std::clamp<std::size_t>(tracks / (watches_.size() + 2), 1, most_channels);
  for (std::size_t w = 0; w < watches_.size(); ++w) attach(watches_[w], w < tracks ? channels : 0);
  share_out(tracks_of(exhibits(Extent::whole, 0)), bytes_);
  for (Watch& probe : probes_) attach(probe, most_probed_channels);
}

void Recorder::follow_time() {
  for (std::size_t v = 0; v < graph_->vertices.size() && bytes_ > 0; ++v) {
    const Vertex& vertex = graph_->vertices[v];
    if (vertex.node->role() != Role::source) continue;
    const auto labels = environment_->shared<table::Labels>(vertex.name());
    if (labels->stamp_header.empty()) continue;
    time_.follow(*labels, *environment_);
    table_unit_ = streams_->unit_of(v);
    return;
  }
  table_unit_ = SIZE_MAX;
}

void Recorder::see(std::size_t unit, std::size_t first_frame, std::size_t frames) {
  blocks_done_[unit].fetch_add(1, std::memory_order_relaxed);
  if (frames == 0) return;
  if (unit == table_unit_) time_.advance(first_frame, frames);
  streams_->see(unit, first_frame, frames);
  for (Panel* panel : panels_[unit]) panel->see(first_frame, frames);
}

bool Recorder::is_probed(const std::string& node) const {
  return std::ranges::contains(probes_, node, &Watch::name);
}

void Recorder::probe(const std::string& node) {
  const auto vertex = std::ranges::find(graph_->vertices, node, &Vertex::name);
  if (vertex == graph_->vertices.end() || is_probed(node)) return;
  std::unique_ptr<Panel> panel = vertex->node->role() == Role::sink
                                     ? Panel::of_input(*vertex->node)
                                     : Panel::of_output(*vertex->node);
  if (!panel) return;
  if (probes_.size() == most_probes) probes_.erase(probes_.begin());
  probes_.push_back({node, vertex->node, std::move(panel),
                     static_cast<std::size_t>(vertex - graph_->vertices.begin())});
  connect();
}

void Recorder::add_forecast(const std::string& score, const table::Forecast& forecast,
                            double level) {
  const auto watch = std::ranges::find(watches_, score, &Watch::name);
  if (watch == watches_.end()) return;
  const Exhibit scored = watch->panel->exhibit(0);
  const auto width = scored.facts.at("width").get<std::size_t>();
  Exhibit& exhibit =
      added_.emplace_back(Exhibit{{{"kind", "forecast"}, {"node", score}, {"width", width}}});
  for (std::size_t c = 0; c < scored.channels.size(); ++c) {
    const std::shared_ptr<Track>& signal = scored.channels[c].tracks.at("signal");
    exhibit.channels.push_back({{{"signal", signal}},
                                forecast_facts(forecast.channel(c, width), signal->end() - 1, level,
                                               bytes_ / 4 / scored.channels.size())});
  }
}

std::vector<Exhibit> Recorder::exhibits(Extent extent, std::size_t bytes) const {
  std::vector<Exhibit> exhibits = added_;
  for (const Watch& watch : watches_)
    exhibits.push_back(watch.panel->exhibit(bytes / 6 / watches_.size()));
  if (extent == Extent::whole) return exhibits;
  for (const Watch& probe : probes_)
    exhibits.emplace_back(probe.panel->exhibit(0)).facts["kind"] = "probe";
  return exhibits;
}

Json Recorder::json(Extent extent, std::size_t bytes) const {
  const std::vector<Exhibit> shown = exhibits(extent, bytes);
  std::size_t ahead = 0;
  for (const Exhibit& exhibit : shown) {
    for (const Exhibit::Channel& channel : exhibit.channels)
      ahead = std::max(ahead, channel.facts.value("ahead", std::size_t{0}));
  }
  jobs::TimeAxis time = time_;
  time.extend(ahead);
  return plots_json(shown, time, extent, bytes);
}

std::string Recorder::holdup() const {
  const std::scoped_lock lock(progress_mutex_);
  for (std::size_t u = blocks_done_.size(); u-- > 1;) {
    if (blocks_done_[u] < blocks_done_[u - 1]) return unit_names_[u];
  }
  return "";
}

}  // namespace foreflow::web
