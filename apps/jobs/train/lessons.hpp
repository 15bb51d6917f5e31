#pragma once

#include "apps/jobs/predictor.hpp"
#include "apps/jobs/train/corpus.hpp"
#include "framework/learn/trainable.hpp"
#include "framework/runtime/processor.hpp"

namespace foreflow::jobs {

/// A predictor, loaded for one clip, and its trainable node.
class Classroom {
 public:
  /// Refuses a predictor that has no such node, or several.
  Classroom(const Predictor& predictor, const Clip& clip);

  [[nodiscard]] const Trainable& node() const { return *copies_.front(); }
  [[nodiscard]] const std::string& node_name() const { return name_; }
  /// Changes with every node and setting.
  [[nodiscard]] std::uint64_t hash() const;

  /// Runs an excerpt of the clip, once, and fills a lesson from one channel's copy of the node.
  void record(const Excerpt& excerpt, std::size_t channel, Lesson& lesson);

 private:
  Processor processor_;
  std::vector<Trainable*> copies_;
  std::string name_;
};

}  // namespace foreflow::jobs
