#include "apps/web/sweep_json.hpp"

#include "apps/web/packed.hpp"
#include "apps/web/scores.hpp"

namespace foreflow::web {
namespace {

/// The best and the worst gain at each of an axis's values, whatever the other settings.
Json axis_json(const jobs::Axis& axis, std::size_t a, const std::vector<jobs::GridPoint>& ranked) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < axis.second.size(); ++i) places.try_emplace(axis.second[i], i);
  std::vector<double> best(axis.second.size(), missing);
  std::vector<double> worst = best;
  for (const jobs::GridPoint& point : ranked) {
    if (!point.mean.error.empty()) continue;
    const std::size_t i = places.at(point.settings[a].second);
    best[i] = std::fmax(best[i], point.mean.score.figures.at("gain_db"));
    worst[i] = std::fmin(worst[i], point.mean.score.figures.at("gain_db"));
  }
  return {{"name", axis.first},
          {"values", axis.second},
          {"chosen", places.at(ranked.front().settings[a].second)},
          {"best", packed(best)},
          {"worst", packed(worst)}};
}

}  // namespace

Json sweep_json(const std::vector<jobs::Axis>& grid, const std::vector<jobs::GridPoint>& ranked) {
  constexpr std::size_t most_rows = 1000;
  Json sweep{{"points", ranked.size()}, {"scores", Json::array()}, {"axes", Json::array()}};
  for (const jobs::GridPoint& point : std::span(ranked).first(std::min(ranked.size(), most_rows)))
    sweep["scores"].push_back(score_json(point.mean, "gain_db"));
  for (std::size_t a = 0; a < grid.size(); ++a)
    sweep["axes"].push_back(axis_json(grid[a], a, ranked));
  return sweep;
}

}  // namespace foreflow::web
