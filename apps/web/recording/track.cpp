#include "apps/web/recording/track.hpp"

#include <algorithm>

namespace foreflow::web {

Track::Track(std::string name, const Kind& kind) : name_(std::move(name)), kind_(kind) {
  if (kind.recent_step > 0)
    recent_.emplace(kind.recent_step, recent_stretches, Band::Overflow::forget);
}

void Track::allow(std::size_t bytes) {
  // Twice what the smallest samples need, since excerpts are thinned by half at a time.
  most_samples_ = kind_.exact ? bytes : bytes / 2;
  excerpts_.allow(most_samples_);
}

void Track::clear() {
  Track fresh(name_, kind_);
  fresh.excerpts_.allow(fresh.most_samples_ = most_samples_);
  *this = std::move(fresh);
}

void Track::add(std::size_t frame, std::span<const double> samples) {
  constexpr std::size_t hop = Periodogram::hop;
  static_assert(Excerpts::length % hop == 0);
  if (frame != end_) {
    clear();
    first_ = end_ = frame;
  }
  whole_.add(frame, samples);
  if (recent_) recent_->add(frame, samples);
  while (!samples.empty()) {
    const auto piece = samples.first(std::min(samples.size(), hop - (end_ % hop)));
    excerpts_.add(end_, piece);
    if (latest_.size() >= 4 * Periodogram::window)
      latest_.erase(latest_.begin(), latest_.end() - Periodogram::window);
    latest_.insert(latest_.end(), piece.begin(), piece.end());
    end_ += piece.size();
    samples = samples.subspan(piece.size());
    if (kind_.spectral && end_ % hop == 0 && latest_.size() >= Periodogram::window)
      periodogram_.add(last_window());
  }
}

std::span<const double> Track::last_window() const {
  return std::span(latest_).last(std::min(latest_.size(), Periodogram::window));
}

Json Track::json(Extent extent, std::size_t bytes) const {
  constexpr std::size_t for_names = 600;
  bytes = std::max(bytes, least_bytes) - for_names;
  const bool recent = extent == Extent::recent && recent_;
  const std::span<const double> last = last_window();
  const std::size_t stretches =
      std::clamp<std::size_t>(bytes / 3 / Band::bytes_a_stretch, 80, most_stretches);
  const std::size_t points = bytes < 10'000 ? 64 : 256;

  const bool has_forgotten = end_ - first_ > recent_stretches * kind_.recent_step;
  const Band& band =
      recent && (has_forgotten || kind_.recent_step < finest_step) ? *recent_ : whole_;
  Json json{{"name", name_},
            {"exact", kind_.exact},
            {"first", first_},
            {"end", end_},
            {"band", band.json(recent ? recent_stretches : stretches)}};
  if (kind_.spectral) {
    json["spectrum"] = recent || last.size() < Periodogram::window
                           ? Periodogram().json(last, last.size(), points)
                           : periodogram_.json(last, end_ % Periodogram::hop, points);
  }
  const std::size_t spent =
      (std::min(stretches, (end_ - first_) / finest_step) * Band::bytes_a_stretch) +
      (points * sizeof(float));
  const Excerpts::Excerpt end{end_ - last.size(), {last.begin(), last.end()}};
  json["excerpts"] = recent ? Excerpts().json(end, SIZE_MAX, kind_.exact)
                            : excerpts_.json(end, bytes - std::min(bytes, spent), kind_.exact);
  return json;
}

}  // namespace foreflow::web
