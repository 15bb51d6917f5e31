#pragma once

#include "apps/jobs/predictor.hpp"
#include "framework/runtime/summary.hpp"

namespace foreflow::jobs {

/// How one predictor did.
struct Result {
  std::string label;
  Report score{};
  double nanoseconds = 0;  ///< per frame, if the run was timed
  std::string error{};     ///< why it has no figures, if it failed
};

/// By gain or, where that is undefined, by the mean squared error.
bool ranks_above(const Result& a, const Result& b);

/// The first frame, which nothing can predict, would swamp the score of a signal with an offset.
inline constexpr const char* usual_skip = "1";

/// A graph in which several predictors are scored on one signal.
class Contest {
 public:
  /// `source` is a node. Without one the graph is a subgraph, for a `Processor`.
  Contest(const std::optional<Value>& source, const std::vector<Predictor>& predictors,
          const std::string& skip, const std::string& error_power = "mean_square");

  /// In the order of the predictors.
  [[nodiscard]] std::vector<Result> results(const Summary& summary) const;
  /// The label of each predictor, by the name of its node.
  [[nodiscard]] std::map<std::string, std::string> labels() const;

  Description graph;
  LoadOptions options;

 private:
  struct Entrant {
    std::string label;
    std::string node;
  };
  std::vector<Entrant> entrants_;
};

/// The predictors that `with` names, or else the usual ones, and always the previous sample.
std::vector<Predictor> field_of(const std::vector<std::string>& with);

/// Each predictor's mean figures over several inputs; counts are summed.
std::vector<Result> mean_results(const std::vector<std::vector<Result>>& inputs);

}  // namespace foreflow::jobs
