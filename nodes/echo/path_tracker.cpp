#include "nodes/echo/path_tracker.hpp"

#include "framework/node/port.hpp"

namespace foreflow::dsp::echo {
namespace {

// These were searched, as docs/cancelling.md tells.
constexpr PartitionedKalman::Wander steady_wander{1e-5, 1e-6};
constexpr PartitionedKalman::Wander quick_wander{1e-2, 4e-4};
constexpr float steady_caution = 2;
constexpr float quick_caution = 0.5F;
/// A filter has fallen behind when the other's recent error is below this part of its own.
constexpr double lead_ratio = 0.75;
constexpr double recent_blocks = 12;
constexpr float blend_blocks = 32;
/// The quick filter can foretell a little of a talker's vowel, so it must lead by more than that.
constexpr float blend_handicap = 0.12F;
constexpr float bias_blocks = 8;
constexpr std::size_t resting_blocks = 16;

// These were searched on tones.
/// A tone leaks into every bin, in the input and the error alike. Bins that took that for a
/// measurement would learn nonsense, and be sure of it when the tone came to them.
constexpr float steady_spill = 10;
constexpr float quick_spill = 0.4F;
/// To a tone, a path that is not yet learned looks like a drift. So its evidence counts this much.
constexpr float tonal_drift_weight = 0.02F;

// These save time, at no cost that we could measure.
/// A loudspeaker that has seemed linear is tested in this many blocks of each cycle.
constexpr std::size_t listening_blocks = 32;
constexpr std::size_t cycle_blocks = 128;
/// The prior is not changed by less than this factor.
constexpr double prior_tolerance = 1.25;

/// What was learned at a level 84 dB away is of no use.
constexpr double widest_jump = 1 << 14;

}  // namespace

PathTracker::PathTracker(const Settings& settings)
    : settings_(settings),
      fft_(2 * settings.geometry.block),
      inputs_(settings.inputs, Reference(settings.geometry, settings.longest_delay)),
      couplings_(settings.inputs),
      steady_(settings.geometry, settings.inputs),
      quick_(steady_),
      saturation_(settings.geometry),
      drift_(settings.geometry),
      volume_(settings.geometry),
      tonality_(settings.geometry),
      follower_(settings.geometry, settings.inputs),
      scale_(settings.geometry.offset_tolerance()),
      targets_(settings.geometry.block + 1, missing),
      emphasised_(settings.geometry.block),
      responses_(Saturation::knees, steady_.error),
      taps_(settings.geometry.taps) {
  pairs_.reserve((settings.inputs * (Saturation::knees + 1)) + 2);
}

void PathTracker::take(const double* inputs, std::size_t frames) {
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    inputs_[i].take(inputs + i, inputs_.size(), done_, done_ + frames, saturation_);
    if (follower_.is_active()) follower_.take(i, inputs_[i].samples(), done_, done_ + frames);
    filter(inputs_[i].samples(), {steady_.head(i), quick_.head(i)},
           {steady_.output(), quick_.output()}, done_, done_ + frames);
  }
}

float PathTracker::Mixer::blend(Outputs outputs) const {
  const float share = std::min(std::max(cross / (spread + 1e-30F), 0.0F), 1.0F);
  return outputs[0] + (share * (outputs[1] - outputs[0]));
}

double PathTracker::prediction() const {
  const float blend = mixer_.blend(outputs(done_));
  return mixer_.prediction(follower_.is_active() ? blend + follower_.output(done_) : blend);
}

void PathTracker::observe(const double* targets, double* predictions, std::size_t stride,
                          std::size_t frames) {
  if (follower_.is_active()) return observe_frames<true>(targets, predictions, stride, frames);
  observe_frames<false>(targets, predictions, stride, frames);
}

template <bool Following>
void PathTracker::observe_frames(const double* targets, double* predictions, std::size_t stride,
                                 std::size_t frames) {
  const float emphasis = settings_.geometry.emphasis;
  const float kept = 1 - (1 / (blend_blocks * static_cast<float>(settings_.geometry.block)));
  const float bias = bias_;
  const FullScale scale = scale_;
  Mixer mixer = mixer_;
  float before = scale(targets_[done_]);
  for (std::size_t n = done_; n < done_ + frames; ++n, targets += stride, predictions += stride) {
    const Outputs both = outputs(n);
    const float scaled = scale(*targets);
    targets_[n + 1] = *targets;
    const float blend = mixer.blend(both);
    const float tone = Following ? follower_.output(n) : 0;
    const float estimate = Following ? blend + tone : blend;
    *predictions = mixer.prediction(estimate);
    mixer.carried = emphasis * (estimate + mixer.carried);

    const bool known = !is_missing(targets_[n] + targets_[n + 1]);
    const float target = scaled - (emphasis * std::exchange(before, scaled)) - bias;
    const float error = known ? target - both[0] : 0;
    const float gap = known ? both[1] - both[0] : 0;
    emphasised_[n] = known ? target : 0;
    if (Following) follower_.learn(n, emphasised_[n], tone, known ? target - estimate : 0);
    steady_.errors()[n] = error;
    quick_.errors()[n] = error - gap;
    mixer.cross = (kept * mixer.cross) + (error * (gap - (blend_handicap * error)));
    mixer.spread = (kept * mixer.spread) + (gap * gap);
  }
  mixer_ = mixer;
  done_ += frames;
}

void PathTracker::end_block(double delay, double agility) {
  const bool learning = agility > 0 && dot(emphasised_.data(), emphasised_.data(), done_) > 0;
  const std::size_t lag = agility > 0 ? lag_for(delay) : lag_;
  if (rescale() || lag != lag_) {
    move_to(lag);
  } else {
    if (learning) {
      follow_bias();
      compare();
    }
    pairs_ = {steady_.error_transform(), quick_.error_transform()};
    for (Reference& input : inputs_)
      input.add_transforms(pairs_, listens() ? &saturation_ : nullptr);
    fft_.forward(pairs_);
    for (Reference& input : inputs_) input.advance();
    if (learning) learn(agility);
  }
  begin_block(agility);
}

/// The filter starts a little before the echo, and moves only when that is far from true.
std::size_t PathTracker::lag_for(double delay) const {
  const Geometry& geometry = settings_.geometry;
  const auto lead = static_cast<double>(std::min(geometry.block / 2, geometry.taps / 4));
  const auto reach = static_cast<double>(std::min(2 * geometry.block, geometry.taps));
  const double place = delay - static_cast<double>(lag_);
  if (!(delay >= 0) || (place >= lead / 2 && place < reach)) return lag_;
  return static_cast<std::size_t>(
      std::clamp(delay - lead, 0.0, static_cast<double>(settings_.longest_delay)));
}

bool PathTracker::rescale() {
  const double before = scale_.gain();
  const double target = scale_.update(std::span(targets_).subspan(1));
  bool changed = false;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const double gain = inputs_[i].scale.gain();
    const double factor = inputs_[i].measure();
    if (inputs_[i].scale.gain() == gain && scale_.gain() == before) continue;
    for (PartitionedKalman* kalman : {&steady_, &quick_}) kalman->rescale(i, factor, target);
    if (std::max({factor, 1 / factor, target, 1 / target}) > widest_jump) forget();
    changed = true;
  }
  if (changed) clear_mixer();
  return changed;
}

void PathTracker::forget() {
  steady_.forget();
  quick_.forget();
  std::ranges::fill(couplings_, Coupling());
  clear_mixer();
}

void PathTracker::clear_mixer() {
  mixer_ = {.unit = scale_.gain() > 0 ? 1 / scale_.gain() : 0};
  bias_ = 0;
  recent_errors_ = {};
  follower_.clear();
}

void PathTracker::shift(std::ptrdiff_t frames) {
  if (frames == 0) return;
  for (PartitionedKalman* kalman : {&steady_, &quick_}) kalman->shift(frames, taps_, fft_);
}

void PathTracker::move_to(std::size_t lag) {
  shift(static_cast<std::ptrdiff_t>(lag - std::exchange(lag_, lag)));
  for (Reference& input : inputs_) input.rebuild(lag, saturation_, fft_);
}

bool PathTracker::listens() const {
  return settings_.saturation && (saturation_.is_bent() || blocks_ < listening_blocks);
}

/// A sensor's own signal may be slow and far larger than the hum. A filter that saw it would
/// imitate it, by changing from block to block. So a series loses the mean of each block's errors
/// as well.
void PathTracker::follow_bias() {
  const bool is_sound = settings_.geometry.is_sound;
  bias_ += steady_.mean_error() / (is_sound ? bias_blocks : 1);
  if (is_sound) return;
  steady_.centre_errors();
  quick_.centre_errors();
}

void PathTracker::compare() {
  auto& [steady, quick] = recent_errors_;
  steady = ((1 - (1 / recent_blocks)) * steady) + steady_.error_energy();
  quick = ((1 - (1 / recent_blocks)) * quick) + quick_.error_energy();
  if (quick < lead_ratio * steady) {
    steady_.adopt(quick_);
    steady_.doubt(quick_);
    steady = quick;
  } else if (steady < lead_ratio * quick) {
    quick_.adopt(steady_);
    quick = steady;
  }
}

void PathTracker::update_priors() {
  const double target = dot(emphasised_.data(), emphasised_.data(), emphasised_.size());
  const double target_unit = mixer_.unit * mixer_.unit;
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    const double input_gain = inputs_[i].scale.gain() * inputs_[i].scale.gain();
    if (input_gain == 0) continue;
    couplings_[i].add(inputs_[i].energy() / input_gain, target * target_unit);
    const double gain =
        couplings_[i].gain() / (input_gain * target_unit) / static_cast<double>(inputs_.size());
    const double before = steady_.expected(i);
    if (gain <= prior_tolerance * before && before <= prior_tolerance * gain) continue;
    for (PartitionedKalman* kalman : {&steady_, &quick_}) kalman->expect(i, gain);
  }
}

void PathTracker::learn(double agility) {
  update_priors();
  tonality_.add(inputs_);
  const float tonality = tonality_.value();
  steady_.assess(inputs_, drift_.advance(), steady_caution, tonality * steady_spill);
  quick_.assess(inputs_, drift_.advance(), quick_caution, tonality * quick_spill);
  if (!std::isfinite(inner(steady_.estimate, quick_.estimate))) return forget();
  if (settings_.saturation) learn_saturation();
  const float volume = volume_.follow(quick_.estimate, quick_.error, quick_.precision);
  steady_.correct(inputs_, {agility * steady_wander.relative, agility * steady_wander.absolute}, 1);
  quick_.correct(inputs_, quick_wander, volume);
  if (settings_.drift) follow_drift();
}

void PathTracker::follow_drift() {
  const float weight = 1 - (tonality_.value() * (1 - tonal_drift_weight));
  shift(-drift_.follow(steady_.estimate, steady_.error, steady_.precision, weight));
  // A fraction of a frame blurs the first taps and the highest frequencies, so none is kept.
  if (blocks_ % resting_blocks > 0 || !drift_.is_at_rest(resting_blocks)) return;
  for (PartitionedKalman* kalman : {&steady_, &quick_}) kalman->absorb(drift_.delay());
  drift_.clear_fraction();
}

void PathTracker::learn_saturation() {
  std::array<const Bins*, Saturation::knees> responses{};
  for (std::size_t knee = 0; knee < responses.size(); ++knee) {
    std::ranges::fill(responses_[knee].values, 0);
    for (std::size_t i = 0; i < inputs_.size(); ++i) {
      if (inputs_[i].excesses[knee].add_response(responses_[knee], steady_.partitions(i))) {
        responses[knee] = &responses_[knee];
      }
    }
  }
  if (responses.back())
    saturation_.learn(responses, steady_.estimate, steady_.error, steady_.precision);
  double peak = 0;
  for (const Reference& input : inputs_) peak = std::max(peak, input.scale.peak());
  if (saturation_.cover(peak)) std::ranges::for_each(inputs_, &Reference::clear_excesses);
}

void PathTracker::begin_block(double agility) {
  // The filters take turns, so that no block has much more work than another.
  blocks_ = (blocks_ + 1) % cycle_blocks;
  const std::size_t period = settings_.geometry.blocks_per_constraint();
  if (blocks_ % period == 0) steady_.constrain(fft_);
  if (blocks_ % period == period / 2) quick_.constrain(fft_);
  pairs_.clear();
  steady_.predict(inputs_, drift_.delay(), pairs_);
  quick_.predict(inputs_, drift_.delay(), pairs_);
  fft_.inverse(pairs_);
  // The follower's constants were chosen for sound alone.
  follower_.begin_block(agility > 0 && settings_.geometry.is_sound ? tonality_.value() : 0);
  targets_.front() = targets_.back();
  done_ = 0;
}

void PathTracker::read_weights(std::span<double> weights) {
  const std::span taps = std::span(taps_).first(weights.size() / inputs_.size());
  for (std::size_t i = 0; i < inputs_.size(); ++i) {
    steady_.read_taps(i, &drift_.delay(), taps, fft_);
    const double unit = mixer_.unit * inputs_[i].scale.gain();
    std::ranges::transform(taps, &weights[i * taps.size()],
                           [unit](float tap) { return unit * tap; });
  }
}

void PathTracker::state(Archive& archive) {
  archive.parts("input", inputs_);
  archive.parts("coupling", couplings_);
  archive.part("steady", steady_);
  archive.part("quick", quick_);
  archive.part("saturation", saturation_);
  archive.part("drift", drift_);
  archive.part("volume", volume_);
  archive.part("tonality", tonality_);
  archive.part("follower", follower_);
  archive.part("scale", scale_);
  archive("unit", mixer_.unit);
  transfer(archive, "carried", {&mixer_.carried, 1});
  transfer(archive, "cross", {&mixer_.cross, 1});
  transfer(archive, "spread", {&mixer_.spread, 1});
  transfer(archive, "bias", {&bias_, 1});
  archive("targets", targets_);
  transfer(archive, "emphasised", emphasised_);
  archive("recent_errors", recent_errors_);
  archive.counter("done", done_, settings_.geometry.block);
  archive.counter("blocks", blocks_, cycle_blocks);
  archive.counter("lag", lag_, settings_.longest_delay + 1);
}

}  // namespace foreflow::dsp::echo
