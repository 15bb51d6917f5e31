#include "framework/threads/pacer.hpp"

#include <algorithm>

namespace foreflow {

void Pacer::record(std::size_t frames, Seconds elapsed) {
  frames_ += static_cast<double>(frames);
  elapsed_ += elapsed;
  if (elapsed_ < length_ || frames_ == 0) return;
  if (!parallel_) {
    solo_per_frame_ = elapsed_ / frames_;
    parallel_ = true;
    length_ = round;
  } else {
    credit_ = std::min(most_credit, credit_ + (solo_per_frame_ * frames_) - elapsed_);
    if (credit_ < Seconds::zero()) {
      parallel_ = false;
      length_ = -credit_ * repayment;
      credit_ = {};
    } else if (++rounds_ % rounds_between_probes == 0) {
      parallel_ = false;
      length_ = probe;
    }
  }
  frames_ = 0;
  elapsed_ = {};
}

}  // namespace foreflow
