#pragma once

#include "apps/web/recording/panel.hpp"

namespace foreflow::web {

// The panel for each kind of view.
inline std::unique_ptr<Panel> panel_of(const Node& /*node*/, std::monostate /*none*/) {
  return nullptr;
}
std::unique_ptr<Panel> panel_of(const Node& node, const views::Estimate& view);
std::unique_ptr<Panel> panel_of(const Node& node, const views::Cancelling& view);
std::unique_ptr<Panel> panel_of(const Node& node, const views::Events& view);
std::unique_ptr<Panel> panel_of(const Node& node, const views::Forecast& view);
std::unique_ptr<Panel> panel_of(const Node& node, const views::Backtest& view);

inline bool is_wired(const Input* port) {
  return port && port->wired();
}

/// Gives the channel a track of its own for a part, unless it has that from an earlier graph.
inline void add_track(Exhibit::Channel& channel, const char* part, const Streams& streams,
                      std::string name, bool spectral = false) {
  if (!channel.tracks.contains(part))
    channel.tracks[part] = streams.new_track(std::move(name), spectral);
}

/// Records one channel of a port, if that is a part of the plots.
template <class Port>
void record_part(const Exhibit::Channel& channel, const char* part, const Port* port, std::size_t c,
                 std::size_t first_frame, std::size_t frames) {
  const auto track = channel.tracks.find(part);
  if (track != channel.tracks.end())
    record(*track->second, first_frame, frames, [&](std::size_t n) { return (*port)[n][c]; });
}

}  // namespace foreflow::web
