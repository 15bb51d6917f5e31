#include <algorithm>

#include "framework/base/text.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/anomaly/causes.hpp"
#include "nodes/anomaly/cycle.hpp"

namespace foreflow {
namespace {

class Alarm final : public Phased<Alarm> {
 public:
  void check() const override {
    for (const Input* port : {&series, &expected}) {
      if (port->wired()) require_one_channel(*port);
    }
    if (windows.given() && windows->size() != in.width())
      refuse(windows.where(), "'windows' needs one number for each score");
    if (names.given() && names->size() != in.width())
      refuse(names.where(), "'causes' needs one word for each score");
    std::vector<std::string> known(causes.size());
    std::ranges::transform(causes, known.begin(), &Cause::name);
    for (const std::string& name : *names) {
      if (!std::ranges::contains(known, name))
        refuse(names.where(), "{} is no cause; {}", quote(name), suggest(name, known));
    }
  }

  [[nodiscard]] Demand demand() const override { return {30, 3 * static_cast<double>(memory)}; }

  void prepare() override {
    codes_.assign(in.width(), 1);
    for (std::size_t i = 0; i < names->size(); ++i)
      codes_[i] = static_cast<double>(std::ranges::find(causes, (*names)[i], &Cause::name) -
                                      causes.begin() + 1);
    now_ = {};
    cycle_ = Cycle(memory);
    flagged_ = 0;
  }

  void predict(std::size_t n) {
    const std::span<const double> scores = in[n];
    const double gain = std::sqrt(sensitivity);
    double highest = missing;
    for (const double one : scores) highest = std::fmax(highest, gain * one);
    score[n][0] = highest;
    now_.since_alarm += 1;
    now_.since_high += 1;
    now_.since_first += 1;

    // Soon after an alarm it takes more to raise another. The factor was searched on the tuning
    // files of docs/anomalies.md.
    const double bar =
        1 + (0.4 * std::max(0.0, 1 - (now_.since_alarm / static_cast<double>(wary))));
    const auto rest = static_cast<double>(quiet);
    const bool was_open = is_open();
    // A score whose window reaches back to the last alarm may still be about that.
    const auto accuses = [&](std::size_t i) {
      return gain * scores[i] > bar && now_.since_alarm > 2 * window(i);
    };
    std::size_t culprit = 0;
    while (culprit < scores.size() && !accuses(culprit)) ++culprit;
    const bool fresh = culprit == 0 && now_.since_alarm > 2 * rest && now_.since_first > 2 * rest;
    if (series.wired()) cycle_.add(series[n][0]);
    const bool raised =
        (was_open ? fresh : culprit < scores.size()) && (is_a_wait(culprit) || !cycle_.repeats());
    if (raised) begin(culprit, highest);
    const bool routine = now_.cause == 0;
    if (raised || was_open) extend(scores, 1 / gain);
    if (gain * scores.front() > 1) now_.since_first = 0;

    out[n][0] = raised && !routine ? 1 : 0;
    flagged_ += out[n][0];
    cause[n][0] = is_open() ? now_.cause : 0;
    length[n][0] = is_open() && !routine ? now_.length : 0;
  }

  void state(Archive& archive) override {
    archive("since_alarm", now_.since_alarm);
    archive("since_high", now_.since_high);
    archive("since_first", now_.since_first);
    archive("ages", now_.ages);
    archive("height", now_.height);
    archive("cause", now_.cause);
    archive("length", now_.length);
    archive.part("cycle", cycle_);
  }
  void report(Report& report) override { report.figures["flagged"] = flagged_; }
  [[nodiscard]] views::View view() const override {
    views::Events events{&out, &score, 1, &series, &expected, &length, &cause};
    for (const Cause& known : causes) events.causes.emplace_back(known.words);
    return events;
  }

 private:
  static constexpr double never = 1e15;     // frames ago
  static constexpr double least_calm = 10;  // frames with no high score, before an episode is over

  [[nodiscard]] bool is_open() const {
    return now_.since_alarm <= static_cast<double>(quiet) || now_.since_high <= least_calm;
  }

  [[nodiscard]] double window(std::size_t i) const { return windows.given() ? (*windows)[i] : 1; }

  [[nodiscard]] bool is_a_wait(std::size_t i) const {
    return causes.at(static_cast<std::size_t>(codes_[i]) - 1).is_a_wait;
  }

  void begin(std::size_t culprit, double height) {
    for (double& age : now_.ages) age += now_.since_alarm;
    const bool as_before = height < 3 * std::exchange(now_.height, height);
    now_.cause = as_before && is_routine() ? 0 : codes_[culprit];
    std::ranges::rotate(now_.ages, now_.ages.end() - 1);
    now_.ages.front() = now_.since_alarm = 0;
    now_.length = 1;
  }

  /// The fourth episode at even intervals, such as a nightly job, is no news.
  [[nodiscard]] bool is_routine() const {
    const auto began = [&](double age) {
      return std::ranges::any_of(
          now_.ages, [age](double other) { return std::abs(other - age) <= 1 + (age / 500); });
    };
    return std::ranges::any_of(
        now_.ages, [&](double age) { return age < never && began(2 * age) && began(3 * age); });
  }

  /// A score stays high for a window after what raised it.
  void extend(std::span<const double> scores, double bar) {
    for (std::size_t i = 0; i < scores.size(); ++i) {
      if (!(scores[i] > bar)) continue;
      now_.since_high = 0;
      now_.length = std::max(now_.length, now_.since_alarm + 2 - window(i));
    }
  }

  Input in{this, "in",
           "A list of scores, each above 1 when something is amiss. Only the first can raise an "
           "alarm within a long episode."};
  Input series{this,
               "series",
               "What the scores are of. While it only repeats a clean cycle, there is no alarm.",
               {.optional = true}};
  Input expected{
      this, "expected", "What was expected of it, for a page to show.", {.optional = true}};
  Output out{this, "out", "1 on the first frame of an episode, else 0.", 1};
  Output score{this, "score", "The highest score, times the root of `sensitivity`.", 1};
  Output cause{this, "cause",
               "During an episode, the cause of the first score that was high at its start, from 1 "
               "for `spike`; else 0.",
               1};
  Output length{this, "length",
                "During an episode, for how many frames it is known to have lasted; else 0.", 1};
  Number sensitivity{this,
                     "sensitivity",
                     "Above 1 it finds more, and below 1 less.",
                     {.preset = "1", .min = 0.01, .max = 100, .live = true}};
  Texts names{
      this, "causes",
      "What each score stands for: `spike`, `level`, `spread`, `shape`, `stuck` or `stopped`."};
  Numbers windows{this,
                  "windows",
                  "How many frames each score takes in. By default, 1.",
                  {.min = 1, .max = 1e6}};
  Length quiet{this, "quiet", "An episode lasts at least this long.", {.preset = "24", .min = 1}};
  Length wary{this,
              "wary",
              "For this long after an alarm, it takes a higher score to raise another.",
              {.preset = "300", .min = 1}};
  Length memory{this,
                "memory",
                "How far back it looks for two earlier cycles of `series`.",
                {.preset = "6400", .min = 128, .max = 1e6}};

  std::vector<double> codes_;
  struct {
    double since_alarm = never;
    double since_high = never;
    double since_first = never;  ///< since the first score was high
    std::array<double, 8> ages{never, never, never, never,
                               never, never, never, never};  ///< of episodes, at the last one
    double cause = 0;                                        ///< 0 for a routine episode
    double height = 0;  ///< the score with which the last one began
    double length = 0;
  } now_;
  Cycle cycle_;
  double flagged_ = 0;
};

const Registration<Alarm> registration{
    "alarm", "Detection",
    "Raises one alarm for each episode of high scores, and reports how many as `flagged`."};

}  // namespace
}  // namespace foreflow
