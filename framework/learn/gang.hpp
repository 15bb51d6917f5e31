#pragma once

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// Computes several models of one channel, which differ in their state alone, in the lanes of one.
/// While it lasts it holds their state, and the members' own kernels are out of date.
class Gang {
 public:
  /// `lanes` has a channel for each of the `members`, which must outlast this or `disband`.
  Gang(Model lanes, std::vector<const Model*> members, std::size_t input_width);

  [[nodiscard]] bool is_active() const { return !lanes_.empty(); }
  /// Brings a member's own kernel up to date.
  void hand_back(std::size_t member) const;
  /// The other way.
  void take(std::size_t member) const;
  void disband();
  void tune(const Training& training) const;

  /// Predicts and learns for the `streams` of each member. Their weights must not be wanted.
  void run(std::size_t frames);

  std::vector<Streams> streams;
  std::size_t reached = 0;   ///< the frame at which `run` ended
  std::size_t diverged = 0;  ///< the member to blame, if that was early

 private:
  /// Deals frames with the members side by side out to one stream of each.
  void scatter(const double* from, double* Streams::* stream, std::size_t count) const;
  [[nodiscard]] Group& group_of(std::size_t member) const {
    return *lanes_[member / lanes_.front()->lanes];
  }

  Model lanes_;
  std::vector<const Model*> members_;
  std::vector<double> side_by_side_;  ///< a batch of frames for each stream
};

}  // namespace foreflow::dsp
