#include <algorithm>

#include "apps/web/recording/panels/panels.hpp"

namespace foreflow::web {
namespace {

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

}  // namespace

std::unique_ptr<Panel> panel_of(const Node& node, const views::Estimate& view) {
  return std::make_unique<EstimatePanel>(node, view);
}

std::unique_ptr<Panel> panel_of(const Node& node, const views::Cancelling& view) {
  return std::make_unique<CancellingPanel>(node, view);
}

}  // namespace foreflow::web
