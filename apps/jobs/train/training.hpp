#pragma once

#include "apps/jobs/predictor.hpp"
#include "apps/jobs/train/corpus.hpp"
#include "framework/learn/trainable.hpp"

namespace foreflow::jobs {

struct TrainingPlan {
  std::size_t frames = 0;  ///< to learn from, repeats included; 0 for what suits the corpus
  std::uint64_t seed = 1;
  std::size_t threads = 1;  ///< The result does not depend on them.
};

/// Fits the one trainable node of a predictor to a corpus, a round at a time. In each round the
/// predictor is run on excerpts, and the network learns from what it saw there.
class Training {
 public:
  /// What the network adds to the gain on the validation excerpts, in dB.
  struct Scores {
    double first = 0;
    double latest = 0;
    double best = 0;
  };

  Training(const Predictor& predictor, const Corpus& corpus, TrainingPlan plan);
  Training(const Training&) = delete;
  Training& operator=(const Training&) = delete;
  ~Training();

  void run_round();

  /// From 0 to 1.
  [[nodiscard]] double progress() const;
  [[nodiscard]] const Scores& scores() const;
  /// The weights file that has scored best, which may be the one that the predictor came with.
  [[nodiscard]] const std::string& best() const;
  [[nodiscard]] const std::string& node_name() const;

  /// All that it takes to carry on, with the same result as if there had been no break.
  [[nodiscard]] std::string checkpoint() const;
  /// Returns false, and changes nothing, if that is of another predictor, corpus or plan. Refuses
  /// bytes that are no checkpoint; `name` is for the message.
  bool resume(std::string_view checkpoint, const std::string& name);

 private:
  struct Work;
  std::unique_ptr<Work> work_;
};

}  // namespace foreflow::jobs
