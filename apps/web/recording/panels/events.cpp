#include <algorithm>

#include "apps/web/recording/panels/panels.hpp"

namespace foreflow::web {
namespace {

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

}  // namespace

std::unique_ptr<Panel> panel_of(const Node& node, const views::Events& view) {
  return std::make_unique<EventsPanel>(node, view);
}

}  // namespace foreflow::web
