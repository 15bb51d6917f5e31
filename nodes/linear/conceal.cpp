#include <algorithm>
#include <ranges>

#include "framework/node/catalog.hpp"
#include "nodes/linear/extrapolation.hpp"

namespace foreflow {
namespace {

using dsp::Extrapolation;

class Conceal final : public Phased<Conceal> {
 public:
  void check() const override {
    require_one_channel(in);
    require_one_channel(base);
    if (context.rate == 0)
      refuse(context.where, "'conceal' is for sound; give the source a 'rate'");
  }

  [[nodiscard]] Demand demand() const override {
    return {3, 10 * static_cast<double>(Extrapolation::length(context.rate))};
  }

  void prepare() override {
    extrapolation_ = Extrapolation::make(context.rate);
    past_.assign(Extrapolation::memory(context.rate), missing);
    unrolled_ = past_;
    future_.assign(Extrapolation::length(context.rate), 0);
    oldest_ = lost_ = 0;
  }

  void predict(std::size_t n) {
    out[n][0] = lost_ < left_to_base ? base[n][0]
                                     : future_[std::min(lost_ - left_to_base, future_.size() - 1)];
  }

  void learn(std::size_t n) {
    const double sample = in[n][0];
    if (error.wanted()) error[n][0] = sample - out[n][0];
    past_[oldest_] = is_missing(sample) ? out[n][0] : sample;
    oldest_ = oldest_ + 1 == past_.size() ? 0 : oldest_ + 1;
    lost_ = is_missing(sample) ? std::min(lost_ + 1, left_to_base + future_.size()) : 0;
    if (lost_ == left_to_base) [[unlikely]]
      extrapolate();
  }

  void state(Archive& archive) override {
    archive("past", past_);
    archive("future", future_);
    archive.counter("oldest", oldest_, past_.size());
    archive.counter("lost", lost_, left_to_base + future_.size() + 1);
  }

  [[nodiscard]] std::optional<Claim> claim() const override {
    return Claim{.target = &in, .prediction = &out};
  }

 private:
  /// A few lost frames are not worth the work, and `base` does well on them.
  static constexpr std::size_t left_to_base = 3;

  void extrapolate() {
    std::ranges::rotate_copy(past_, past_.begin() + static_cast<std::ptrdiff_t>(oldest_),
                             unrolled_.begin());
    // What came before the signal's start repeats its first sample.
    double later = 0;
    for (double& sample : std::views::reverse(unrolled_))
      later = sample = is_missing(sample) ? later : sample;
    extrapolation_->extend(unrolled_, future_);
  }

  Input in{this, "in", "A sound with gaps; one channel.", {.phase = Phase::second}};
  Input base{this, "base", "A prediction of it."};
  Output out{this, "out", "That prediction or, in a gap, a guess that fades out over 60 ms.", 1};
  Output error{
      this, "error", "The sound minus that.", 1, {.phase = Phase::second, .on_demand = true}};

  std::unique_ptr<Extrapolation> extrapolation_;
  std::vector<double> past_;  ///< a ring
  std::vector<double> unrolled_;
  std::vector<double> future_;
  std::size_t oldest_ = 0;
  std::size_t lost_ = 0;  ///< frames, so far in this gap
};

const Registration<Conceal> registration{
    "conceal", "Predictors",
    "Passes a prediction on, but in a gap carries the sound's pitch and spectrum on, and fades."};

}  // namespace
}  // namespace foreflow
