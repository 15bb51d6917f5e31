#include <bit>

#include "nodes/forecast/period_search.hpp"
#include "nodes/forecast/series_node.hpp"

namespace foreflow {
namespace {

/// The frames in a day, from hourly to every minute. Such a series often has a weekly cycle too.
constexpr std::array<std::size_t, 6> daily{24, 48, 96, 144, 288, 1440};
/// The other cycles that calendars make.
constexpr std::array<std::size_t, 8> customary{4, 7, 12, 52, 168, 336, 365, 672};

bool is_usual(std::size_t frames) {
  return std::ranges::contains(daily, frames) || std::ranges::contains(customary, frames);
}

/// The thresholds were chosen on made-up cycles and on the tuning series of docs/forecasting.md.
class Seasons final : public SeriesNode<Seasons> {
 public:
  void check() const override {
    SeriesNode::check();
    if (period->size() > 2) refuse(period.where(), "'period' takes one or two periods");
  }
  [[nodiscard]] Demand demand() const override {
    return {400, 40 * static_cast<double>(history())};
  }

  void prepare() override {
    std::vector<std::size_t> known;
    for (const std::string& text : *period) {
      if (text != "dates" && text != "search")
        known.push_back(frames_in(text, context.rate, cadence(), longest, period.where()));
    }
    given_ = !known.empty();
    if (!given_ && period->front() == "dates") known = cadence().seasons();
    std::erase_if(known, [&](std::size_t frames) { return frames > longest || frames == 1; });
    std::ranges::sort(known);
    known.resize(2, 1);
    expected_ = {known[0], known[1]};
    found_ = given_ ? expected_ : Periods{};
    past_ = dsp::Ring(std::min(
        history(),
        std::bit_floor(history() + (history() / 4))));  // The transform's size is a power of 2.
    until_search_ = 0;
    if (!given_ && !search_) search_ = std::make_unique<PeriodSearch>(past_.capacity());
  }

  void predict(std::size_t n) {
    if (!given_ && (past_.size() > 0 || !is_missing(in[n][0]))) {
      past_.push(in[n][0]);
      if (until_search_ == 0) search();
      --until_search_;
    }
    out[n][0] = static_cast<double>(found_.shorter);
    out[n][1] = static_cast<double>(found_.longer);
  }

  void state(Archive& archive) override {
    archive.part("past", past_);
    found_.state(archive, longest);
    archive.group("expected", [&] { expected_.state(archive, longest); });
    archive.counter("until_search", until_search_, history());
  }

 private:
  /// What a period has to its credit, less what chance would give one of its kind.
  [[nodiscard]] double merit(std::size_t frames) const {
    const double evidence = search_->evidence(frames);
    const double kept = frames == found_.shorter || frames == found_.longer ? 1.05 : 1;
    if (is_usual(frames)) return (evidence * kept * 1.1) - 0.9;
    const double few_cycles = 0.7 * static_cast<double>(frames) / static_cast<double>(past_.size());
    return (evidence * kept * (1 - few_cycles)) - 3 -
           (0.3 * static_cast<double>(std::bit_width(frames)));
  }

  template <class Eligible>
  [[nodiscard]] std::size_t best_up_to(std::size_t most, double least_merit,
                                       Eligible eligible) const {
    std::size_t best = 1;
    for (std::size_t frames = 2; frames <= most; ++frames) {
      const double its = eligible(frames) ? merit(frames) : -HUGE_VAL;
      if (its <= least_merit) continue;
      least_merit = its;
      best = frames;
    }
    return best;
  }

  /// The searches grow rarer, so that their cost for each frame stays level.
  void search() {
    const std::size_t seen = past_.size();
    until_search_ = 1 + (seen / (seen < 150 ? 12 : 5));
    search_->examine(past_);
    // It takes two and a half cycles to see one.
    const std::size_t best = best_up_to(std::min<std::size_t>(longest, 2 * seen / 5), 0,
                                        [](std::size_t) { return true; });
    found_ = is_as_expected(best) ? with_dates(best)
                                  : without_dates(sharpened(whole(fundamental(best))));
  }

  /// A multiple of a period has all its harmonics, and can be a little nearer to them by chance.
  [[nodiscard]] std::size_t fundamental(std::size_t period) const {
    for (std::size_t parts = std::min<std::size_t>(8, period / 13); parts > 1; --parts) {
      const std::size_t part = (period + (parts / 2)) / parts;
      if (search_->evidence(part) > 0.9 * search_->evidence(period)) return part;
    }
    return period;
  }

  /// A cycle whose size varies, as sunshine does, can show its harmonics more clearly than itself.
  [[nodiscard]] std::size_t whole(std::size_t part) const {
    const auto most = std::min<std::size_t>({6 * part, longest, past_.size() / 4});
    for (std::size_t frames = 2 * part; part > 1 && frames <= most; frames += part) {
      if (search_->outweighs(frames, part)) return frames;
    }
    return part;
  }

  /// A customary period, or the present one, wins over its neighbours only while they are as
  /// likely.
  [[nodiscard]] std::size_t sharpened(std::size_t found) const {
    const auto likelihood = [&](std::size_t frames) {
      const double height = search_->evidence(frames, found) + 2;
      return height * height;
    };
    std::size_t best = found;
    double most = ((is_usual(found) ? 1.03 : 1) * likelihood(found)) + 5;
    for (std::size_t frames = found - (found / 12);
         frames <= std::min<std::size_t>(longest, found + (found / 12)); ++frames) {
      if (likelihood(frames) <= most) continue;
      most = likelihood(best = frames);
    }
    return best;
  }

  /// The dates are believed unless the series clearly has another cycle, and lacks theirs.
  [[nodiscard]] bool is_as_expected(std::size_t best) const {
    if (expected_.shorter == 1 || 3 * expected_.shorter > 2 * past_.size()) return false;
    return best == 1 || merit(best) < 4 + (3 * search_->evidence(expected_.shorter));
  }

  [[nodiscard]] Periods with_dates(std::size_t best) const {
    const bool own = best >= 5 * expected_.shorter && expected_.longer == 1;
    return {expected_.shorter, own ? best : expected_.longer};
  }

  /// A week of hours is the best period, but the day in it is learned seven times as fast.
  [[nodiscard]] Periods without_dates(std::size_t best) const {
    if (best == 1) return {};
    const std::size_t part =
        best_up_to(best / 5, std::max(0.0, 0.3 * merit(best)), [&](std::size_t frames) {
          return best % frames == 0 &&
                 (std::ranges::contains(daily, frames) || !search_->outweighs(best, frames));
        });
    const std::size_t shorter = part > 1 ? part : best;
    if (std::ranges::contains(daily, shorter) && 7 * shorter <= longest)
      return {shorter, 7 * shorter};
    return {shorter, part > 1 ? best : 1};
  }

  Output out{this, "out", "A period in frames, and a longer one on top of it. 1 stands for none.",
             2};
  Texts period{
      this,
      "period",
      "One or two periods, in frames or as times; 1 for none. `search` looks for them in the "
      "series, and `dates` also goes by the table's dates.",
      {.preset = "dates"}};

  bool given_ = false;
  Periods expected_;  ///< given, or from the dates
  Periods found_;
  dsp::Ring past_;
  std::size_t until_search_ = 0;
  std::unique_ptr<PeriodSearch> search_;
};

const Registration<Seasons> registration{
    "seasons", "Forecasting",
    "Finds the periods of a series' cycles, from what it has seen so far."};

}  // namespace
}  // namespace foreflow
