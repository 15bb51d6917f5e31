#pragma once

#include <random>

#include "apps/jobs/input.hpp"

namespace foreflow::jobs {

/// One input, in memory.
struct Clip {
  std::string name;
  double rate = 0;
  std::size_t channels = 1;
  std::vector<double> samples{};

  [[nodiscard]] std::size_t frames() const { return samples.size() / channels; }
};

/// A stretch on which a graph is run from its initial state.
struct Excerpt {
  const Clip* clip;
  std::size_t begin;
  std::size_t end;
  std::size_t unscored = 0;  ///< frames at its start
};

/// The signals of a training, parted into those to learn from and those to be judged on.
class Corpus {
 public:
  /// Two seconds of speech, in which adaptive stages settle.
  static constexpr std::size_t excerpt_frames = 32'000;

  /// Without `validation` files, every tenth input is held out or, with fewer than ten, the last
  /// fifth of each.
  Corpus(const std::vector<std::string>& inputs, const std::vector<std::string>& validation,
         const InputOptions& options, std::size_t threads);

  /// Every frame to learn from is about as likely to be in it as any other.
  [[nodiscard]] Excerpt draw(std::mt19937_64& random) const;

  [[nodiscard]] std::size_t training_frames() const { return ends_.back(); }
  [[nodiscard]] const std::vector<Excerpt>& validation() const { return validation_; }
  /// Which frames those are, in words.
  [[nodiscard]] const std::string& held_out() const { return held_out_; }
  [[nodiscard]] const std::vector<std::string>& warnings() const { return warnings_; }
  [[nodiscard]] std::uint64_t hash() const;

 private:
  void choose_validation(const std::vector<Excerpt>& held_out);

  std::vector<Clip> clips_;
  std::vector<Excerpt> training_;
  std::vector<std::size_t> ends_;  ///< the frames in those, summed
  std::vector<Excerpt> validation_;
  std::string held_out_;
  std::vector<std::string> warnings_;
};

}  // namespace foreflow::jobs
