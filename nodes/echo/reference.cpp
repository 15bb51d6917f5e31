#include "nodes/echo/reference.hpp"

#include "framework/node/port.hpp"

namespace foreflow::dsp::echo {

Reference::Reference(const Geometry& geometry, std::size_t longest_delay)
    : scale(geometry.offset_tolerance()),
      spectra(geometry.block, geometry.partitions),
      excesses(Saturation::knees, Saturation::Excess(geometry)),
      geometry_(geometry),
      history_(
          round_up(longest_delay, geometry.block) + ((geometry.partitions + 2) * geometry.block),
          missing),
      scaled_(geometry.block + 1),
      bent_(scaled_),
      shaped_((2 * geometry.block) + (2 * filter_margin)) {}

void Reference::take(const double* samples, std::size_t stride, std::size_t begin, std::size_t end,
                     const Saturation& curve) {
  for (std::size_t n = begin; n < end; ++n) history_[start_ + n] = samples[(n - begin) * stride];
  shape(begin, end, 0, curve);
}

void Reference::shape(std::size_t begin, std::size_t end, std::size_t age,
                      const Saturation& curve) {
  const std::size_t size = history_.size();
  const std::size_t back = delay_ + (age * geometry_.block);
  for (std::size_t n = begin; n < end;) {
    const std::size_t from = (start_ + n + size - back) % size;
    const std::size_t count = std::min(end - n, size - from);
    std::transform(&history_[from], &history_[from] + count, &scaled_[n + 1], scale);
    n += count;
  }
  curve.apply(std::span(scaled_).subspan(begin + 1, end - begin), scale.gain(), &bent_[begin + 1]);
  const float emphasis = geometry_.emphasis;
  for (std::size_t n = begin; n < end; ++n) {
    shaped_[filter_margin + n] = bent_[n + 1] - (emphasis * bent_[n]);
  }
}

double Reference::energy() const {
  return dot(samples(), samples(), geometry_.block);
}

double Reference::measure() {
  return scale.update(std::span(history_).subspan(start_, geometry_.block));
}

void Reference::add_transforms(std::vector<Fft::Pair>& pairs, const Saturation* curve) {
  pairs.push_back(transform());
  if (!curve) return clear_excesses();
  for (std::size_t knee = 0; knee < excesses.size(); ++knee) {
    excesses[knee].take(scaled_, curve->knee(knee, scale.gain()), pairs);
  }
}

void Reference::advance() {
  carry_over();
  for (Saturation::Excess& excess : excesses) excess.advance();
  start_ = (start_ + geometry_.block) % history_.size();
}

void Reference::rebuild(std::size_t delay, const Saturation& curve, Fft& fft) {
  delay_ = delay;
  clear_excesses();
  for (std::size_t age = geometry_.partitions + 1; age-- > 0;) {
    shape(0, geometry_.block, age, curve);
    fft.forward(std::array{transform()});
    age > 0 ? carry_over() : advance();
  }
}

void Reference::clear_excesses() {
  for (Saturation::Excess& excess : excesses) excess.clear();
}

void Reference::carry_over() {
  spectra.advance();
  scaled_.front() = scaled_.back();
  bent_.front() = bent_.back();
}

void Reference::state(Archive& archive) {
  archive.part("scale", scale);
  archive.part("spectra", spectra);
  archive.parts("excess", excesses);
  archive("history", history_);
  std::size_t blocks = start_ / geometry_.block;
  archive.counter("start", blocks, history_.size() / geometry_.block);
  start_ = blocks * geometry_.block;
  archive.counter("delay", delay_,
                  history_.size() - ((geometry_.partitions + 2) * geometry_.block) + 1);
  transfer(archive, "scaled", scaled_);
  transfer(archive, "bent", bent_);
  transfer(archive, "shaped", std::span(shaped_).subspan(filter_margin, geometry_.block));
}

}  // namespace foreflow::dsp::echo
