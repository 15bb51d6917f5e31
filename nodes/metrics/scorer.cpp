#include "nodes/metrics/scorer.hpp"

#include <algorithm>

namespace foreflow {

void Scorer::prepare() {
  score_ = dsp::Score(target.width(), context.rate, power_, error_power());
  code_length_ = dsp::CodeLength(counts_bits() ? target.width() : 0);
  curve_ = Curve(figure_, context.environment->observed);
  frames_ = spared_ = 0;
  late_.assign(target.width(), 0);
  masked_.resize(target.width());
}

void Scorer::score(std::size_t begin, std::size_t end) {
  for (std::size_t n = begin, step = 0; n < end; n += step) {
    // Nothing was predicted from missing frames at the start, so `skip` counts from after them.
    const bool waiting = frames_ == 0 && std::ranges::all_of(target[n], is_missing);
    for (std::size_t c = 0; frames_ == 0 && c < late_.size(); ++c)
      late_[c] = !waiting && is_missing(target[n][c]) ? *skip : 0;
    const bool staggered = std::ranges::any_of(late_, std::identity());
    step = waiting || staggered ? 1 : std::min(end - n, curve_.room());
    const std::size_t skipped =
        waiting ? 0 : std::min(step, skip - std::min<std::size_t>(skip, frames_));
    const double* estimates =
        staggered ? without_late(n, skipped == 0) : estimate[n + skipped].data();
    if (out.wanted()) std::fill_n(out[n].data(), skipped, missing);
    score_.add(target[n + skipped].data(), estimates, step - skipped,
               out.wanted() ? out[n + skipped].data() : nullptr);
    code_length_.add(target[n + skipped].data(), estimates, step - skipped);
    frames_ += waiting ? 0 : step;
    curve_.advance(step, skipped, [this] { return score_.gain_db(); });
  }
  if (score_.overflowed()) {
    throw FrameFault(end - 1,
                     "its input has grown too large to score; look for a loop with a gain above 1");
  }
}

const double* Scorer::without_late(std::size_t n, bool counts) {
  std::ranges::copy(estimate[n], masked_.begin());
  for (std::size_t c = 0; c < late_.size(); ++c) {
    if (late_[c] == 0 || (late_[c] == skip && is_missing(target[n][c]))) continue;
    --late_[c];
    masked_[c] = missing;
    spared_ += counts ? 1 : 0;
  }
  return masked_.data();
}

void Scorer::report(Report& report) {
  report.figures = {{figure_, score_.gain_db()},
                    {"segmental_" + figure_, score_.segmental_gain_db()},
                    {"mse", score_.mean_squared_error()},
                    {"scored", score_.scored()},
                    {"missing", score_.missing() - static_cast<double>(spared_)}};
  if (counts_bits()) report.figures["bits_per_sample"] = code_length_.bits_per_sample();
}

}  // namespace foreflow
