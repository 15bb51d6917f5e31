#include "apps/web/recording/panel.hpp"

#include <algorithm>

namespace foreflow::web {
namespace {

bool is_wired(const Input* port) {
  return port && port->wired();
}

/// Gives the channel a track of its own for a part, unless it has that from an earlier graph.
void add_track(Exhibit::Channel& channel, const char* part, const Streams& streams,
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

/// For a node with a score, which may start afresh at any time.
class ScorePanel : public Panel {
 protected:
  ScorePanel(const Node& node, const char* kind, std::size_t width, const Curve& curve)
      : Panel(node, kind, width), curve_(curve) {}

  /// Whether the score began with this block.
  bool begins(std::size_t first_frame, std::size_t frames) {
    if (curve_.frames() > frames) return false;
    began_ = first_frame;
    return true;
  }
  [[nodiscard]] std::size_t first_scored() const { return began_ + curve_.unscored(); }

  void describe(Exhibit& exhibit, std::size_t bytes) const override {
    const std::vector<Curve::Point>& all = curve_.points();
    const std::size_t stride =
        1 + (all.size() * 2 * sizeof(float) / std::max<std::size_t>(bytes, 400));
    std::vector<Curve::Point> points;
    for (std::size_t i = 0; i < all.size() && all[i].frames < curve_.frames(); i += stride)
      points.push_back(all[i]);
    const auto last_frame = [this](const Curve::Point& point) { return began_ + point.frames - 1; };
    exhibit.facts.update({{"began", began_},
                          {"first_scored", first_scored()},
                          {"end", began_ + curve_.frames()},
                          {"frames", packed_exactly(each_of(points, last_frame))},
                          {"values", packed(each_of(points, &Curve::Point::value))}});
  }

 private:
  const Curve& curve_;
  std::size_t began_ = 0;
};

class EstimatePanel final : public ScorePanel {
 public:
  EstimatePanel(const Node& node, const views::Estimate& view)
      : ScorePanel(node, "estimate", view.signal->width(), *view.score), view_(view) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    const bool afresh = begins(first_frame, frames);
    const std::size_t skipped =
        std::min(frames, first_scored() - std::min(first_scored(), first_frame));
    for (std::size_t c = 0; c < channels().size(); ++c) {
      Track& error = *channels()[c].tracks.at("error");
      if (afresh) error.clear();
      record(error, first_frame + skipped, frames - skipped, [&](std::size_t n) {
        return (*view_.signal)[skipped + n][c] - (*view_.estimate)[skipped + n][c];
      });
    }
  }

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["signal"] = streams.signal(*view_.signal, c);
    add_track(channel, "error", streams, "error", true);
  }
  void describe(Exhibit& exhibit, std::size_t bytes) const override {
    ScorePanel::describe(exhibit, bytes);
    exhibit.facts.update(
        {{"centres_signal", view_.centres_signal}, {"centres_error", view_.centres_error}});
  }

  views::Estimate view_;
};

class CancellingPanel final : public ScorePanel {
 public:
  CancellingPanel(const Node& node, const views::Cancelling& view)
      : ScorePanel(node, "cancelling", view.before->width(), *view.score), view_(view) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    begins(first_frame, frames);
    for (std::size_t c = 0; c < channels().size(); ++c) {
      record_part(channels()[c], "after", view_.after, c, first_frame, frames);
      record_part(channels()[c], "reference", view_.reference, reference_for(c), first_frame,
                  frames);
    }
  }

 private:
  [[nodiscard]] std::size_t reference_for(std::size_t c) const {
    return c % view_.reference->width();
  }

  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["before"] = streams.signal(*view_.before, c);
    add_track(channel, "after", streams, streams.name_of(*view_.after, c), true);
    if (is_wired(view_.reference))
      add_track(channel, "reference", streams, streams.name_of(*view_.reference, reference_for(c)));
  }

  views::Cancelling view_;
};

class EventsPanel final : public Panel {
 public:
  EventsPanel(const Node& node, const views::Events& view)
      : Panel(node, "events", view.flag->width), view_(view), logs_(view.flag->width) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    for (std::size_t c = 0; c < channels().size(); ++c) {
      record_part(channels()[c], "score", view_.score, c, first_frame, frames);
      record_part(channels()[c], "expected", view_.expected, c, first_frame, frames);
      for (std::size_t n = 0; n < frames; ++n) note(logs_[c], first_frame + n, n, c);
    }
  }

 private:
  static constexpr std::size_t most_events = 10'000;

  struct Event {
    std::size_t frame;
    double length;
    double cause;
    double value;
    double expected;
  };
  struct Log {
    std::vector<Event> events;  ///< the latest
    std::size_t count = 0;
    bool open = false;
  };

  void note(Log& log, std::size_t frame, std::size_t n, std::size_t c) const {
    const auto at = [&](const Input* port) { return is_wired(port) ? (*port)[n][c] : missing; };
    if ((*view_.flag)[n][c] == 1) {
      if (log.events.size() == 2 * most_events)
        log.events.erase(log.events.begin(), log.events.begin() + most_events);
      log.events.push_back(
          {frame, 1, view_.cause ? (*view_.cause)[n][c] : 0, at(view_.series), at(view_.expected)});
      ++log.count;
      log.open = true;
    }
    log.open = log.open && view_.length && (*view_.length)[n][c] > 0;
    if (log.open)
      log.events.back().length = std::max(log.events.back().length, (*view_.length)[n][c]);
  }

  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    add_track(channel, "score", streams, "score");
    if (is_wired(view_.series)) channel.tracks["signal"] = streams.signal(*view_.series, c);
    if (is_wired(view_.expected)) add_track(channel, "expected", streams, "expected");
  }

  void describe(Exhibit& exhibit, std::size_t bytes) const override {
    exhibit.facts.update(
        {{"threshold", std::get<views::Events>(node_.view()).threshold}, {"causes", view_.causes}});
    for (std::size_t c = 0; c < exhibit.channels.size(); ++c) {
      const std::size_t room =
          std::max<std::size_t>(bytes / exhibit.channels.size() / sizeof(Event), 20);
      const auto events =
          std::span(logs_[c].events).last(std::min({logs_[c].events.size(), most_events, room}));
      exhibit.channels[c].facts = {{"count", logs_[c].count},
                                   {"frames", packed_exactly(each_of(events, &Event::frame))},
                                   {"lengths", packed_exactly(each_of(events, &Event::length))},
                                   {"causes", packed_exactly(each_of(events, &Event::cause))},
                                   {"values", packed_exactly(each_of(events, &Event::value))},
                                   {"expected", packed_exactly(each_of(events, &Event::expected))}};
    }
  }

  views::Events view_;
  std::vector<Log> logs_;
};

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

class InputPanel final : public Panel {
 public:
  explicit InputPanel(const Node& node)
      : Panel(node, "stream", node.declared.inputs.front()->width()) {}

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["signal"] = streams.signal(*node_.declared.inputs.front(), c);
  }
};

class OutputPanel final : public Panel {
 public:
  explicit OutputPanel(const Node& node)
      : Panel(node, "stream", node.declared.outputs.front()->width),
        port_(node.declared.outputs.front()) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    for (std::size_t c = 0; c < channels().size() && port_->wanted(); ++c)
      record_part(channels()[c], "signal", port_, c, first_frame, frames);
  }

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    add_track(channel, "signal", streams, fmt::format("channel {}", c + 1));
  }

  const Output* port_;
};

}  // namespace

std::unique_ptr<Panel> Panel::of(const Node& node) {
  using namespace views;
  const View view = node.view();
  if (const auto* v = std::get_if<Estimate>(&view))
    return std::make_unique<EstimatePanel>(node, *v);
  if (const auto* v = std::get_if<Cancelling>(&view))
    return std::make_unique<CancellingPanel>(node, *v);
  if (const auto* v = std::get_if<Events>(&view)) return std::make_unique<EventsPanel>(node, *v);
  if (const auto* v = std::get_if<Forecast>(&view))
    return std::make_unique<ForecastPanel>(node, *v);
  if (const auto* v = std::get_if<Backtest>(&view))
    return std::make_unique<BacktestPanel>(node, *v);
  return nullptr;
}

std::unique_ptr<Panel> Panel::of_input(const Node& node) {
  if (node.declared.inputs.empty()) return nullptr;
  return std::make_unique<InputPanel>(node);
}

std::unique_ptr<Panel> Panel::of_output(const Node& node) {
  if (node.declared.outputs.empty()) return nullptr;
  return std::make_unique<OutputPanel>(node);
}

Panel::Panel(const Node& node, const char* kind, std::size_t width)
    : node_(node),
      exhibit_{{{"kind", kind}, {"node", node.context.name}, {"width", width}}},
      width_(width) {}

void Panel::connect(Streams& streams, std::size_t most_channels) {
  channels().resize(std::min(width_, most_channels));
  for (std::size_t c = 0; c < channels().size(); ++c) connect(streams, channels()[c], c);
}

Exhibit Panel::exhibit(std::size_t bytes) const {
  Exhibit exhibit = exhibit_;
  if (!exhibit.channels.empty()) describe(exhibit, bytes);
  return exhibit;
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
