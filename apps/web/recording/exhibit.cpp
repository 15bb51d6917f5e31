#include "apps/web/recording/exhibit.hpp"

#include <algorithm>
#include <numeric>

namespace foreflow::web {
namespace {

using Knot = jobs::TimeAxis::Knot;

std::size_t shares_of(const std::vector<Track*>& tracks) {
  return std::transform_reduce(tracks.begin(), tracks.end(), std::size_t{0}, std::plus(),
                               std::mem_fn(&Track::shares));
}

/// The bytes of the numbers in some JSON, were it all base64.
std::size_t bytes_in(const Json& json) {
  if (json.is_string()) return json.get_ref<const std::string&>().size() * 3 / 4;
  std::size_t bytes = 12;
  if (!json.is_structured()) return bytes;
  for (const Json& part : json) bytes += bytes_in(part);
  return bytes;
}

Json time_json(const jobs::TimeAxis& time, double from) {
  const auto after = std::ranges::upper_bound(time.knots(), from, {}, &Knot::frame);
  const std::span knots(after == time.knots().begin() ? after : after - 1, time.knots().end());
  return {{"title", time.title()},
          {"kind", time.kind()},
          {"exact", time.is_exact()},
          {"frames", packed_exactly(each_of(knots, &Knot::frame))},
          {"times", packed_exactly(each_of(knots, &Knot::time))}};
}

}  // namespace

std::vector<Track*> tracks_of(const std::vector<Exhibit>& exhibits) {
  std::vector<Track*> tracks;
  for (const Exhibit& exhibit : exhibits) {
    for (const Exhibit::Channel& channel : exhibit.channels) {
      for (const auto& [part, track] : channel.tracks) {
        if (!std::ranges::contains(tracks, track.get())) tracks.push_back(track.get());
      }
    }
  }
  // What the lesser tracks leave of their shares then goes to the signals themselves.
  std::ranges::stable_sort(tracks, {}, &Track::shares);
  return tracks;
}

void share_out(const std::vector<Track*>& tracks, std::size_t bytes) {
  const std::size_t shares = shares_of(tracks);
  for (Track* track : tracks) track->allow(bytes * track->shares() / shares);
}

Json plots_json(const std::vector<Exhibit>& exhibits, const jobs::TimeAxis& time, Extent extent,
                std::size_t bytes) {
  const std::vector<Track*> tracks = tracks_of(exhibits);
  Json plots{{"exhibits", Json::array()}, {"tracks", Json::array()}};
  for (const Exhibit& exhibit : exhibits) {
    Json& channels = plots["exhibits"].emplace_back(exhibit.facts)["channels"] = Json::array();
    for (const Exhibit::Channel& channel : exhibit.channels) {
      Json& places = channels.emplace_back(channel.facts)["tracks"] = Json::object();
      for (const auto& [part, track] : channel.tracks)
        places[part] = std::ranges::find(tracks, track.get()) - tracks.begin();
    }
  }
  bytes -= std::min(bytes, bytes_in(plots) + (time.knots().size() * sizeof(Knot)));

  std::size_t shares = shares_of(tracks);
  double earliest = HUGE_VAL;
  for (const Track* track : tracks) {
    const Json& json =
        plots["tracks"].emplace_back(track->json(extent, bytes * track->shares() / shares));
    bytes -= std::min(bytes, bytes_in(json));
    shares -= track->shares();
    earliest = std::min(earliest, json["band"]["first"].get<double>());
  }
  if (!tracks.empty() && !time.knots().empty()) plots["time"] = time_json(time, earliest);
  return plots;
}

jobs::TimeAxis time_axis_within(std::size_t bytes) {
  return jobs::TimeAxis(bytes / 3 / sizeof(Knot));
}

}  // namespace foreflow::web
