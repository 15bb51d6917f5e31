#include "nodes/echo/tone_follower.hpp"

namespace foreflow::dsp::echo {
namespace {

// These were searched on tones, as docs/cancelling.md tells. Times are in blocks of 16 ms.

constexpr float span = 0.25F;
/// The step, summed over a block, where the output is as strong as the error. More eats a talker.
constexpr float pull = 8;
constexpr float most_pull = 128;
/// At low rates, where `most_pull` alone would not keep the filter stable.
constexpr float most_step = 1;
/// So much of the target's power counts as output, or else a step of 0 would stay 0.
constexpr float seed = 0.001F;
/// Hands what stays the same back to the long filter.
constexpr float leak = 0.01F;
/// Of the window's mean energy, so that a pause does not make the weights large.
constexpr float regularisation = 0.01F;
constexpr float error_time = 1;
constexpr float output_time = 4;
constexpr float level_time = 16;
/// A power that keeps the ratios finite.
constexpr float silence = 1e-20F;

}  // namespace

ToneFollower::ToneFollower(const Geometry& geometry, std::size_t inputs)
    : block_(geometry.block),
      tick_(static_cast<float>(geometry.pace / static_cast<double>(block_))),
      taps_(round_up(static_cast<std::size_t>(std::lround(span / tick_)), 16)),
      inputs_(inputs, {.samples = Reals(taps_ + block_), .weights = Reals(taps_)}) {}

void ToneFollower::take(std::size_t input, const float* block, std::size_t begin, std::size_t end) {
  std::copy(block + begin, block + end, &inputs_[input].samples[taps_ + begin]);
}

float ToneFollower::output(std::size_t n) const {
  float sum = 0;
  for (const auto& [samples, weights] : inputs_) sum += dot(weights.data(), &samples[n + 1], taps_);
  return sum;
}

void ToneFollower::learn(std::size_t n, float target, float output, float error) {
  float window = 0;
  for (const Input& input : inputs_)
    window += dot(&input.samples[n + 1], &input.samples[n + 1], taps_);
  const auto follow = [this](float& mean, float value, float time) {
    mean += tick_ / time * (value - mean);
  };
  follow(powers_.window, window, level_time);
  follow(powers_.target, target * target, level_time);
  follow(powers_.output, output * output, output_time);
  follow(powers_.error, error * error, error_time);

  const float ratio = (powers_.output + (seed * powers_.target)) / (powers_.error + silence);
  const float step = strength_ * std::min(tick_ * std::min(pull * ratio, most_pull), most_step);
  const float gain = step * error / (window + (regularisation * powers_.window) + silence);
  const float kept = 1 - (leak * tick_);
  for (auto& [samples, weights] : inputs_) {
    for (std::size_t k = 0; k < taps_; ++k)
      weights[k] = (kept * weights[k]) + (gain * samples[n + 1 + k]);
  }
}

void ToneFollower::begin_block(float strength) {
  if (is_active()) {
    if (strength == 0 || !std::isfinite(powers_.output + powers_.error)) clear();
    for (Input& input : inputs_)
      std::ranges::copy(std::span(input.samples).last(taps_), input.samples.begin());
  }
  strength_ = strength;
}

void ToneFollower::clear() {
  for (Input& input : inputs_) {
    std::ranges::fill(input.samples, 0);
    std::ranges::fill(input.weights, 0);
  }
  powers_ = {};
}

void ToneFollower::state(Archive& archive) {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    transfer(archive, "samples" + std::to_string(i), inputs_[i].samples);
    transfer(archive, "weights" + std::to_string(i), inputs_[i].weights);
  }
  transfer(archive, "window", {&powers_.window, 1});
  transfer(archive, "target", {&powers_.target, 1});
  transfer(archive, "output", {&powers_.output, 1});
  transfer(archive, "error", {&powers_.error, 1});
  transfer(archive, "strength", {&strength_, 1});
}

}  // namespace foreflow::dsp::echo
