#include "apps/jobs/contest.hpp"

#include <algorithm>

namespace foreflow::jobs {
namespace {

std::string score_name(const std::string& node) {
  return node + " score";
}

/// The score of a predictor that failed on the way is no score.
void withdraw(Result& result) {
  for (auto& figure : result.score.figures) figure.second = missing;
  result.score.traces.clear();
  result.nanoseconds = missing;
}

/// The higher the better.
std::pair<double, double> merit(const Result& result) {
  const auto figure = [&](const char* name) {
    const auto found = result.score.figures.find(name);
    return found == result.score.figures.end() ? missing : found->second;
  };
  return {figure("mse") == 0 ? HUGE_VAL : std::fmax(figure("gain_db"), -HUGE_VAL),
          std::fmax(-figure("mse"), -HUGE_VAL)};
}

}  // namespace

bool ranks_above(const Result& a, const Result& b) {
  return merit(a) > merit(b);
}

Contest::Contest(const std::optional<Value>& source, const std::vector<Predictor>& predictors,
                 const std::string& skip, const std::string& error_power) {
  if (source) {
    graph.nodes.set("input", *source);
  } else {
    graph.input("input").output("out", "input");
  }
  for (const Predictor& predictor : predictors) {
    predictor.require_one_step();
    std::string label = predictor.label();
    const auto taken = [&] { return std::ranges::contains(entrants_, label, &Entrant::label); };
    for (int copy = 2; taken(); ++copy) label = fmt::format("{} ({})", predictor.label(), copy);
    std::string node = label.substr(0, 150);
    std::ranges::replace_if(node, [](char c) { return std::string_view("./$[").contains(c); }, '_');
    while (node.empty() || node == "input" || graph.nodes.find(node)) node += '_';
    entrants_.push_back({label, node});
    predictor.add_to(graph, options, node, "input");
    graph.node(score_name(node), "metrics",
               {{"target", "input"},
                {"prediction", node},
                {"skip", Value(skip, {"--skip"})},
                {"error_power", error_power}});
  }
}

std::vector<Result> Contest::results(const Summary& summary) const {
  std::vector<Result> results;
  for (const Entrant& entrant : entrants_) {
    Result& result = results.emplace_back(Result{entrant.label});
    for (const Summary::Entry& entry : summary.nodes) {
      const bool scores = entry.name == score_name(entrant.node);
      const bool predicts = entry.name.substr(0, entry.name.find_first_of("/[")) == entrant.node;
      if (scores) result.score = entry.report;
      if (predicts) result.nanoseconds += 1e9 * entry.seconds;
      if ((scores || predicts) && result.error.empty()) result.error = entry.error;
    }
    if (!result.error.empty()) withdraw(result);
    result.nanoseconds /= static_cast<double>(summary.frames);
  }
  return results;
}

std::map<std::string, std::string> Contest::labels() const {
  std::map<std::string, std::string> labels;
  for (const Entrant& entrant : entrants_) labels[entrant.node] = entrant.label;
  return labels;
}

std::vector<Predictor> field_of(const std::vector<std::string>& with) {
  std::vector<std::string> names = with;
  if (names.empty()) names = {"auto", "prnn", "cern", "rls", "nlms", "lms"};
  if (!std::ranges::contains(names, "previous")) names.emplace_back("previous");
  return {names.begin(), names.end()};
}

std::vector<Result> mean_results(const std::vector<std::vector<Result>>& inputs) {
  std::vector<Result> means;
  for (std::size_t p = 0; p < inputs.front().size(); ++p) {
    // An input for which a figure is undefined has no part in its mean.
    const auto combine = [&](auto figure, bool sum) {
      double total = 0;
      double count = 0;
      for (const std::vector<Result>& results : inputs) {
        if (!std::isfinite(figure(results[p]))) continue;
        total += figure(results[p]);
        ++count;
      }
      return sum ? total : total / count;
    };
    Result& mean = means.emplace_back(Result{inputs.front()[p].label});
    mean.nanoseconds = combine([](const Result& result) { return result.nanoseconds; }, false);
    for (const auto& entry : inputs.front()[p].score.figures) {
      const std::string& name = entry.first;
      mean.score.figures[name] =
          combine([&](const Result& result) { return result.score.figures.at(name); },
                  name == "scored" || name == "missing");
    }
    for (const std::vector<Result>& results : inputs) {
      if (mean.error.empty()) mean.error = results[p].error;
    }
    if (!mean.error.empty()) withdraw(mean);
  }
  return means;
}

}  // namespace foreflow::jobs
