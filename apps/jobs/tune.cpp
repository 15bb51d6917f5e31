#include "apps/jobs/tune.hpp"

#include <algorithm>
#include <array>

#include "framework/base/text.hpp"

namespace foreflow::jobs {
namespace {

using Settings = std::vector<Assignment>;

/// So that more is better.
double sign_of(const std::string& figure) {
  return figure.ends_with("_db") ? 1 : -1;
}

/// Scores settings on one set of data, and remembers the scores.
class Judge {
 public:
  Judge(const Bench& bench, std::vector<Trial> data, std::string figure)
      : bench_(bench), data_(std::move(data)), figure_(std::move(figure)) {}

  /// Runs the candidates that are new, all at once. One that fails anywhere scores minus infinity.
  void consider(const std::vector<Settings>& candidates) {
    std::vector<Trial> trials;
    for (const Settings& settings : candidates) {
      if (!scores_.try_emplace(settings, 0).second) continue;
      for (const Trial& part : data_) trials.emplace_back(part).settings = settings;
    }
    bench_.run(trials);
    for (const Trial& trial : trials) {
      const double value =
          trial.done && trial.error.empty() ? trial.result.score.figures.at(figure_) : missing;
      scores_[trial.settings] += is_missing(value)
                                     ? -HUGE_VAL
                                     : sign_of(figure_) * value / static_cast<double>(data_.size());
      if (!trial.error.empty()) error = trial.error;
      any_ran = any_ran || (trial.error.empty() && !trial.settings.empty());
    }
  }

  double operator()(const Settings& settings) {
    consider({settings});
    return scores_.at(settings);
  }

  [[nodiscard]] std::size_t tries() const { return scores_.size(); }

  std::string error;
  bool any_ran = false;

 private:
  const Bench& bench_;
  std::vector<Trial> data_;
  std::string figure_;
  std::map<Settings, double> scores_;
};

struct Split {
  std::vector<Trial> tuned;
  std::vector<Trial> held_out;
  std::string words;
  std::vector<std::string> warnings;
};

Split split_data(const Bench& bench, const std::vector<std::string>& files) {
  std::vector<Trial> whole;
  whole.reserve(files.size());
  for (const std::string& file : files) whole.push_back({file});
  Bench{Predictor("previous"), bench.input, bench.threads}.run(whole);
  Split split;
  std::vector<std::string> names;
  for (std::size_t i = 0; i < files.size(); ++i) {
    if (!whole[i].error.empty()) refuse({}, "{}", whole[i].error);
    if (!whole[i].warning.empty()) split.warnings.push_back(whole[i].warning);
    if (files.size() >= 3) {
      (i % 3 == 2 ? split.held_out : split.tuned).push_back({files[i]});
      if (i % 3 == 2) names.push_back(files[i]);
      continue;
    }
    const std::size_t border = 2 * whole[i].frames_read / 3;
    if (border < 10) refuse({files[i]}, "this is too short to tune on");
    split.tuned.push_back({.file = files[i], .frames = border});
    split.held_out.push_back({.file = files[i], .skip = std::to_string(border)});
    names.push_back(fmt::format("{} from frame {}", files[i], border));
  }
  split.words = list_of(names);
  return split;
}

Settings settings_at(const std::vector<Knob>& knobs, const std::vector<double>& positions) {
  Settings settings;
  for (std::size_t k = 0; k < knobs.size(); ++k) settings.push_back(knobs[k].at(positions[k]));
  return settings;
}

/// Turns one knob at a time, both ways, and halves the turn when no knob helps.
Settings search(Judge& judge, const std::vector<Knob>& knobs, const std::function<bool()>& go_on) {
  std::vector<double> best(knobs.size(), 0.5);
  for (double turn = 0.25; turn > 0.005;) {
    bool improved = false;
    for (std::size_t k = 0; k < knobs.size(); ++k) {
      if (!go_on()) return settings_at(knobs, best);
      std::array<std::vector<double>, 2> trials{best, best};
      trials[0][k] = std::max(0.0, best[k] - turn);
      trials[1][k] = std::min(1.0, best[k] + turn);
      judge.consider({settings_at(knobs, trials[0]), settings_at(knobs, trials[1])});
      for (const std::vector<double>& trial : trials) {
        if (judge(settings_at(knobs, trial)) <= judge(settings_at(knobs, best))) continue;
        best = trial;
        improved = true;
      }
    }
    if (!improved) turn /= 2;
  }
  return settings_at(knobs, best);
}

}  // namespace

Tuning tune(const Bench& bench, const std::vector<std::string>& files,
            const std::vector<Knob>& knobs, const std::string& figure, std::size_t budget,
            const std::function<void(double)>& progress) {
  if (knobs.empty()) {
    refuse({},
           "this predictor has no usual parameters to tune; name some with --param NAME=LOW:HIGH");
  }
  const Split split = split_data(bench, files);
  Judge judge(bench, split.tuned, figure);
  const double before = judge({});
  Settings best = search(judge, knobs, [&] {
    progress(static_cast<double>(judge.tries()) / static_cast<double>(budget));
    return judge.tries() < budget;
  });
  if (!judge.any_ran && !judge.error.empty()) refuse({}, "{}", judge.error);
  if (judge(best) <= before) best.clear();
  if (std::isinf(judge(best))) {
    refuse({}, "{} is undefined on this data, so there is nothing to tune for", figure);
  }

  Judge examiner(bench, split.held_out, figure);
  examiner.consider({{}, best});
  const double sign = sign_of(figure);
  return {best,
          {sign * before, sign * judge(best)},
          {sign * examiner({}), sign * examiner(best)},
          examiner(best) < examiner({}),
          split.words,
          split.warnings};
}

}  // namespace foreflow::jobs
