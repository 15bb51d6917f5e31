#pragma once

#include "apps/jobs/time_axis.hpp"
#include "apps/web/recording/track.hpp"

namespace foreflow::web {

/// What a page shows of one node.
struct Exhibit {
  struct Channel {
    std::map<std::string, std::shared_ptr<Track>> tracks{};  ///< by their part in the plots
    Json facts = Json::object();
  };

  Json facts;  ///< its "kind", its "node" and whatever else that kind has
  std::vector<Channel> channels{};
};

/// Each track of the exhibits, once.
std::vector<Track*> tracks_of(const std::vector<Exhibit>& exhibits);
/// Shares `bytes` among tracks that are yet to be recorded.
void share_out(const std::vector<Track*>& tracks, std::size_t bytes);

/// The "exhibits" of a run, the "tracks" to which they refer by place, and its "time" if it has a
/// table's. The numbers take at most `bytes`.
Json plots_json(const std::vector<Exhibit>& exhibits, const jobs::TimeAxis& time, Extent extent,
                std::size_t bytes);

/// The axis for a run whose numbers may take `bytes`.
jobs::TimeAxis time_axis_within(std::size_t bytes);

}  // namespace foreflow::web
