#include <algorithm>

#include "apps/web/recording/panels/panels.hpp"

namespace foreflow::web {
namespace {

class ForecastPanel final : public Panel {
 public:
  ForecastPanel(const Node& node, const views::Forecast& view)
      : Panel(node, "forecast", view.series->width()), view_(view) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    const auto keep = [&](std::vector<double>& kept, const Output* port) {
      kept.assign((*port)[frames - 1].begin(), (*port)[frames - 1].end());
    };
    keep(latest_.prediction, view_.centre);
    keep(latest_.lower, view_.lower);
    keep(latest_.upper, view_.upper);
    origin_ = first_frame + frames - 1;
  }

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["signal"] = streams.signal(*view_.series, c);
  }
  void describe(Exhibit& exhibit, std::size_t bytes) const override {
    const double level = std::get<views::Forecast>(node_.view()).level;
    for (std::size_t c = 0; c < exhibit.channels.size(); ++c) {
      exhibit.channels[c].facts = forecast_facts(latest_.channel(c, view_.series->width()), origin_,
                                                 level, bytes / exhibit.channels.size());
    }
  }

  views::Forecast view_;
  table::Forecast latest_;
  std::size_t origin_ = 0;
};

class BacktestPanel final : public Panel {
 public:
  BacktestPanel(const Node& node, const views::Backtest& view)
      : Panel(node, "backtest", 1), view_(view) {}

  /// Each of the farthest forecasts is recorded at the frame that it is for.
  void see(std::size_t first_frame, std::size_t frames) override {
    const std::size_t ahead = view_.centre->width();
    const std::size_t skipped = std::min(frames, view_.skip - std::min(view_.skip, seen_ + 1));
    seen_ += frames;
    for (const Channel& channel : channels()) {
      for (const auto& [part, port] : parts()) {
        if (!is_wired(port)) continue;
        record(*channel.tracks.at(part), first_frame + skipped + ahead, frames - skipped,
               [skipped, port = port](std::size_t n) { return (*port)[skipped + n].back(); });
      }
    }
  }

 private:
  [[nodiscard]] std::array<std::pair<const char*, const Input*>, 3> parts() const {
    return {{{"centre", view_.centre}, {"lower", view_.lower}, {"upper", view_.upper}}};
  }
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["signal"] = streams.signal(*view_.series, c);
    for (const auto& [part, port] : parts()) {
      if (is_wired(port)) add_track(channel, part, streams, part);
    }
  }
  void describe(Exhibit& exhibit, std::size_t /*bytes*/) const override {
    exhibit.facts.update({{"ahead", view_.centre->width()}});
  }

  views::Backtest view_;
  std::size_t seen_ = 0;
};

}  // namespace

std::unique_ptr<Panel> panel_of(const Node& node, const views::Forecast& view) {
  return std::make_unique<ForecastPanel>(node, view);
}

std::unique_ptr<Panel> panel_of(const Node& node, const views::Backtest& view) {
  return std::make_unique<BacktestPanel>(node, view);
}

Json forecast_facts(const table::Forecast& forecast, std::size_t origin, double level,
                    std::size_t bytes) {
  const std::size_t ahead = forecast.prediction.size();
  const std::size_t shown = std::min(ahead, std::max<std::size_t>(bytes / 3 / sizeof(float), 100));
  return {{"origin", origin},
          {"ahead", ahead},
          {"level", level},
          {"centre", packed(std::span(forecast.prediction).first(shown))},
          {"lower", packed(std::span(forecast.lower).first(shown))},
          {"upper", packed(std::span(forecast.upper).first(shown))}};
}

}  // namespace foreflow::web
