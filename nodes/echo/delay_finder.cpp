#include "nodes/echo/delay_finder.hpp"

#include <numeric>

#include "nodes/echo/geometry.hpp"

namespace foreflow::dsp::echo {
namespace {

// These were chosen on the cases that docs/cancelling.md tells of. Lengths are at the lower rate.

/// How much of the earlier searches each one keeps.
constexpr float kept = 0.7F;
/// The peak must be this many times as high as anything beyond its own echoes, 128 ms either way.
constexpr float prominence = 2;
constexpr std::ptrdiff_t echo_span = 512;
/// Peaks within 8 ms are one arrival.
constexpr std::ptrdiff_t arrival_span = 32;
/// How far the peak at the full rate may be from that at the lower.
constexpr std::size_t reach = 4;
/// The correlation coefficient that it needs.
constexpr double least_likeness = 0.1;
constexpr std::size_t taper = 64;
/// While the peak keeps this much of its height, so many searches are left out to save time.
constexpr float steady_height = 0.85F;
constexpr std::size_t searches_saved = 3;

std::size_t factor_for(double rate) {
  return static_cast<std::size_t>(std::lround(working_rate(rate) / 4000));
}

/// Fills `out` with `value(n)` times one factor that suits single precision, unless all are 0.
template <class Value>
bool normalise(std::span<float> out, Value value) {
  double energy = 0;
  for (std::size_t n = 0; n < out.size(); ++n) energy += value(n) * value(n);
  const double gain = energy > 0 ? 1 / std::sqrt(energy) : 0;
  for (std::size_t n = 0; n < out.size(); ++n) out[n] = static_cast<float>(gain * value(n));
  return energy > 0;
}

}  // namespace

void DelayFinder::Past::put(std::size_t place, double sample) {
  if (is_missing(origin)) origin = sample;
  samples[place] = is_missing(sample) ? samples[place - 1] : sample - origin;
}

bool DelayFinder::Past::decimate(std::size_t hops) {
  const std::size_t factor = samples.size() / size;
  const std::span part = std::span(window).subspan((3 - hops) * hop, hops * hop);
  const double* from = &samples[samples.size() - ((part.size() + 1) * factor)];
  double before = std::accumulate(from, from + factor, 0.0);
  for (std::size_t n = 0; n < part.size(); ++n) {
    from += factor;
    const double sum = std::accumulate(from, from + factor, 0.0);
    work[n] = sum - std::exchange(before, sum);
  }
  // Sharp edges would look alike in any two signals.
  for (std::size_t n = 0; n < taper; ++n) {
    const double x = (static_cast<double>(n) + 0.5) / taper;
    for (const std::size_t at : {n, part.size() - 1 - n}) work[at] *= x * x * (3 - (2 * x));
  }
  return normalise(part, [&](std::size_t n) { return work[n]; });
}

DelayFinder::Moments DelayFinder::Past::moments(std::size_t first) const {
  const std::span x = std::span(samples).subspan(first - 1, whitened.size() + 1);
  const double mean = std::reduce(x.begin(), x.end()) / static_cast<double>(x.size());
  double power = 0;
  double shared = 0;
  for (std::size_t n = 1; n < x.size(); ++n) {
    power += (x[n] - mean) * (x[n] - mean);
    shared += (x[n] - mean) * (x[n - 1] - mean);
  }
  return {mean, power > 0 ? shared / power : 0};
}

void DelayFinder::Past::whiten(std::size_t first, double mean, double zero) {
  const double* x = &samples[first - 2];
  const double offset = (1 - zero) * (1 - zero) * mean;
  normalise(whitened, [=](std::size_t n) {
    return x[n + 2] + (zero * ((zero * x[n]) - (2 * x[n + 1]))) - offset;
  });
}

void DelayFinder::Past::state(Archive& archive) {
  archive("samples", samples);
  archive("origin", origin);
}

DelayFinder::DelayFinder(double rate, std::size_t width)
    : factor_(factor_for(rate)), downmix_(width), cause_(factor_), effect_(factor_) {}

std::size_t DelayFinder::latest(double rate) {
  return 3 * hop * factor_for(rate);
}

double DelayFinder::numbers(double rate) {
  return static_cast<double>(size * (22 + (3 * factor_for(rate))));
}

void DelayFinder::add(const double* causes, const double* effects, std::size_t stride,
                      std::size_t frames) {
  const std::size_t place = cause_.samples.size() - room();
  for (std::size_t n = 0; n < frames; ++n) {
    cause_.put(place + n, downmix_.mix(causes + (n * downmix_.width())));
    effect_.put(place + n, effects[n * stride]);
  }
  done_ += frames;
  if (room() > 0) return;
  downmix_.choose_signs();
  if (rest_ > 0) {
    --rest_;
  } else {
    search();
  }
  for (Past* past : {&cause_, &effect_}) {
    std::ranges::copy(std::span(past->samples).subspan(done_), past->samples.begin());
  }
  done_ = 0;
}

void DelayFinder::search() {
  if (!effect_.decimate(1) || !cause_.decimate(3)) return;
  fft_.forward(std::array{Fft::Pair{cause_.window.data(), &cause_.bins},
                          Fft::Pair{effect_.window.data(), &effect_.bins}});
  add_phases(cross_, kept, effect_.bins, cause_.bins);
  fft_.inverse(std::array{Fft::Pair{correlation_.data(), &cross_}});
  std::ranges::rotate(correlation_, correlation_.end() - hop);
  for (float& value : correlation_) value = std::abs(value);

  const auto lag = first_arrival();
  const float height = lag ? correlation_[*lag + hop] : 0;
  const float height_before = std::exchange(height_, height);
  const double before = std::exchange(
      candidate_, lag ? static_cast<double>(*lag * static_cast<std::ptrdiff_t>(factor_)) : missing);
  const auto is_near = [&](double other) {
    return std::abs(candidate_ - other) <= static_cast<double>(reach * factor_);
  };
  if (is_near(delay_)) {
    if (height > steady_height * height_before) rest_ = searches_saved;
  } else if (is_near(before)) {  // A new delay must be found twice.
    delay_ = candidate_;
  } else {
    return;
  }
  refine(static_cast<std::ptrdiff_t>(candidate_));
}

/// A peak counts only if nothing far from it comes near its height. That rules out chance, and also
/// a hum, which matches itself at every period.
std::optional<std::ptrdiff_t> DelayFinder::first_arrival() const {
  const auto begin = correlation_.begin();
  const auto peak = std::ranges::max_element(correlation_);
  const auto from = peak - std::min(peak - begin, echo_span);
  const auto to = peak + std::min(correlation_.end() - peak, echo_span);
  const auto higher = [](float a, float b) { return std::max(a, b); };
  const float rival =
      std::accumulate(to, correlation_.end(), std::accumulate(begin, from, 0.0F, higher), higher);
  if (*peak <= prominence * rival) return std::nullopt;
  const float least = std::max(*peak / 2, prominence * rival);
  const auto first = std::find_if(from, peak, [least](float value) { return value > least; });
  return std::max_element(first, std::min(first + arrival_span, peak + 1)) - begin -
         std::ptrdiff_t{hop};
}

/// Correlates one hop of each signal at the full rate, for the lags around `lag`.
void DelayFinder::refine(std::ptrdiff_t lag) {
  const std::size_t radius = reach * factor_;
  const std::size_t length = (hop - (4 * reach)) * factor_;
  const std::size_t last = 3 * hop * factor_;
  const std::size_t effect = last + std::min<std::ptrdiff_t>(lag, 0);
  const std::size_t cause = effect - lag;
  if (cause < radius + 2) return;
  const auto [mean, correlation] = cause_.moments(cause - radius);
  cause_.whiten(cause - radius, mean, correlation);
  effect_.whiten(effect - radius, effect_.moments(effect - radius).mean, correlation);
  double best = least_likeness;
  for (std::size_t shift = 0; shift <= 2 * radius; ++shift) {
    const double likeness =
        std::abs(dot(&effect_.whitened[shift], &cause_.whitened[radius], length));
    if (likeness <= best) continue;
    best = likeness;
    delay_ = static_cast<double>(lag) + static_cast<double>(shift) - static_cast<double>(radius);
  }
}

void DelayFinder::state(Archive& archive) {
  archive.part("downmix", downmix_);
  archive.part("cause", cause_);
  archive.part("effect", effect_);
  transfer(archive, "cross", cross_.values);
  transfer(archive, "height", {&height_, 1});
  archive("candidate", candidate_);
  archive("delay", delay_);
  archive.counter("done", done_, hop * factor_);
  archive.counter("rest", rest_, searches_saved + 1);
}

}  // namespace foreflow::dsp::echo
