#include "nodes/linear/cross_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/linear/cross_model.cpp"
#include <hwy/foreach_target.h>

#include <utility>

#include "framework/base/limits.hpp"
#include "framework/learn/kernel-inl.h"
#include "framework/learn/level-inl.h"
#include "framework/learn/residual-inl.h"
#include "framework/learn/trainer-inl.h"
#include "framework/learn/trust.hpp"
#include "framework/simd/history-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

constexpr std::size_t other_taps = 16;
constexpr std::size_t own_taps = cross_weights - other_taps;

/// The changes of a signal from frame to frame, which are free of its offset and nearer to white.
struct Changes {
  explicit Changes(std::size_t length) : past(length) {}

  HWY_INLINE void push(double sample) {
    const double change = sample - last;
    past.push(known(change) ? change : 0);
    last = known(sample) ? sample : last;
  }

  void state(Archive& archive) {
    past.state(archive, "past");
    archive("last", last);
  }

  History<double> past;
  double last = std::numeric_limits<double>::quiet_NaN();
};

/// Which signal's past to use, and from which lag on. Now and then it correlates the target's last
/// moments with one other signal at every lag.
class Alignment {
 public:
  static constexpr std::size_t window = 128;

  explicit Alignment(const CrossShape& shape)
      : reach_(shape.reach),
        young_(4 * (shape.reach + window) * shape.others),
        candidates_(shape.others) {}

  [[nodiscard]] std::size_t channel() const { return channel_; }
  [[nodiscard]] std::size_t first_lag() const { return first_lag_; }

  /// Call once for each frame. Returns whether the choice has changed.
  HWY_INLINE bool update(const Changes& target, const std::vector<Changes>& others) {
    // Often at first, and later at a cost of a few nanoseconds a frame.
    age_ += age_ < young_ ? 1 : 0;
    if (++since_search_ < (age_ < young_ ? window : 8 * window)) return false;
    since_search_ = 0;
    return search(target.past.data(), others);
  }

  void state(Archive& archive) {
    archive.counter("channel", channel_, candidates_.size());
    archive.counter("first_lag", first_lag_, reach_ + 1);
    archive.counter("turn", turn_, candidates_.size());
    archive.counter("age", age_, young_ + 1);
    archive.counter("since_search", since_search_, 8 * window);
    archive("candidates", candidates_);
  }

 private:
  struct Match {
    std::size_t lag = 0;
    double unexplained = 1;  ///< the share of the target's power
  };

  static Match best_match(const double* target, const double* other, std::size_t first,
                          std::size_t end) {
    const auto products = [target](const double* moments) FOREFLOW_INLINED {
      return accumulate<2, 1>(
          Layout<double, window>(window), [=](std::size_t i, Sums<2>& sums, bool) FOREFLOW_INLINED {
            const Pack x = load(moments + i);
            sums = {mul_add(x, load(target + i), sums[0]), mul_add(x, x, sums[1])};
          });
    };
    const double own = products(target)[0];
    Match best;
    for (std::size_t lag = first; lag < end; ++lag) {
      const auto [shared, energy] = products(other + lag);
      const double unexplained =
          1 - ((shared / (own + least_power)) * (shared / (energy + least_power)));
      if (unexplained < best.unexplained) best = {lag, unexplained};
    }
    return best;
  }

  /// A change costs all that was learned, so a lag must be far better, and in two searches running.
  HWY_NOINLINE bool search(const double* target, const std::vector<Changes>& others) {
    const std::size_t searched = std::exchange(turn_, (turn_ + 1) % others.size());
    const Match present =
        best_match(target, others[channel_].past.data(), first_lag_, first_lag_ + other_taps + 1);
    if (present.unexplained < 0.1) return false;
    const Match found = best_match(target, others[searched].past.data(), 0, reach_ + 1);
    const auto mark =
        static_cast<double>(found.unexplained < present.unexplained / 2 ? found.lag + 2 : 0);
    const double before = std::exchange(candidates_[searched], mark);
    if (mark == 0 || abs(mark - before) > 1) return false;
    channel_ = searched;
    first_lag_ = found.lag - std::min(found.lag, other_taps / 2);
    return true;
  }

  std::size_t reach_;
  std::size_t young_;
  std::vector<double>
      candidates_;  ///< for each signal, 2 + the lag that its last search found, or 0
  std::size_t channel_ = 0;
  std::size_t first_lag_ = 0;
  std::size_t turn_ = 0;
  std::size_t age_ = 0;
  std::size_t since_search_ = 0;
};

class Cross {
 public:
  Cross(const CrossShape& shape, const Training& training)
      : trainer_(Layout<double, cross_weights>(cross_weights), training),
        blank_(trainer_),
        precision_(shape.error_memory),
        alignment_(shape),
        own_(Alignment::window),
        others_(shape.others, Changes(shape.reach + other_taps + 1 + Alignment::window)) {}

  Trainer<double, cross_weights>& trainer() { return trainer_; }

  HWY_INLINE double predict(Frame<double>& frame) {
    base_ = residual_.base(frame.base());
    if (active_ == 0) return prediction_ = base_;
    // With the base among the regressors, its own errors can be taken out again.
    copy(regressors_.data(), own_.past.data(), own_taps);
    regressors_[own_taps - 1] = known(own_.last) ? base_ - own_.last : 0;
    copy(&regressors_[own_taps], others_[alignment_.channel()].past.data() + alignment_.first_lag(),
         other_taps);
    correction_ = dot(trainer_.weights(), regressors_.data(), trainer_.layout());
    frame.require_sane(abs(correction_) <= 1e6 * limits::magnitude);
    return prediction_ = base_ + (trust_.share() * correction_);
  }

  HWY_INLINE double learn(const Frame<double>& frame) {
    const double truth = frame.target();
    const double error = truth - prediction_;
    if (active_ == 0 && !wakes(frame.inputs)) return error;
    const double left = residual_(truth);
    const bool still = silence_(truth);
    if (known(error) && known(own_.last) && !frame.frozen()) {
      trust_.learn(left, correction_);
      const Term<double> term{regressors_.data(), left - correction_,
                              precision_(left, left - correction_)};
      trainer_.learn({&term, 1}, still ? 0 : 1);
    }
    own_.push(known(truth) || !known(own_.last) ? truth : base_);
    for (std::size_t c = 0; c < others_.size(); ++c) others_[c].push(frame.inputs[c]);
    if (!frame.frozen() && alignment_.update(own_, others_)) {
      blank_.tune(trainer_.training());
      trainer_ = blank_;
    }
    return error;
  }

  void state(Archive& archive) {
    trainer_.state(archive);
    residual_.state(archive);
    precision_.state(archive);
    silence_.state(archive);
    trust_.state(archive);
    archive.part("alignment", alignment_);
    archive.part("own", own_);
    archive.parts("other", others_);
    archive("active", active_);
  }

 private:
  HWY_INLINE bool wakes(const double* others) {
    for (std::size_t c = 0; c < others_.size(); ++c) active_ = abs(others[c]) > 0 ? 1 : active_;
    return active_ != 0;
  }

  Trainer<double, cross_weights> trainer_;
  Trainer<double, cross_weights> blank_;
  Residual<double> residual_;
  Precision<double> precision_;
  SilenceDetector<double> silence_;
  Alignment alignment_;
  Changes own_;
  std::vector<Changes> others_;
  InlineArray<double, cross_weights> regressors_{cross_weights};
  double active_ = 0;
  Trust trust_{500};  ///< Unrelated channels would otherwise add the noise of learning.
  double base_ = 0;
  double correction_ = 0;
  double prediction_ = 0;
};

Model cross(const CrossShape& shape, const Training& training) {
  return make_model<double, Cross>({}, shape, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_cross(const CrossShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(cross)(shape, training);
}

}  // namespace foreflow::dsp
#endif
