#include "apps/jobs/train/corpus.hpp"

#include <algorithm>

#include "apps/jobs/series.hpp"
#include "apps/jobs/trial.hpp"
#include "framework/base/hash.hpp"
#include "framework/threads/parallel.hpp"

namespace foreflow::jobs {
namespace {

constexpr std::size_t least_frames = 100;
constexpr std::size_t most_validation_excerpts = 24;

Clip read_clip(const std::string& path, const InputOptions& options,
               std::atomic<std::size_t>& samples_read, std::vector<std::string>& warnings) {
  require_stored(path);
  Series series = Series::read(source_for(path, options), SIZE_MAX, &samples_read);
  Clip clip{path, series.rate, series.channels, std::move(series.samples)};
  if (clip.frames() < least_frames) {
    refuse({path}, "this has {} frames, which is too short to train on; the least is {}",
           clip.frames(), least_frames);
  }
  warnings = series.warnings;
  return clip;
}

}  // namespace

Corpus::Corpus(const std::vector<std::string>& inputs, const std::vector<std::string>& validation,
               const InputOptions& options, std::size_t threads)
    : clips_(inputs.size() + validation.size()) {
  std::atomic<std::size_t> samples_read = 0;
  std::vector<std::vector<std::string>> warnings(clips_.size());
  in_parallel(clips_.size(), threads, [&](std::size_t i, std::size_t /*thread*/) {
    const std::string& path = i < inputs.size() ? inputs[i] : validation[i - inputs.size()];
    clips_[i] = read_clip(path, options, samples_read, warnings[i]);
  });

  const bool by_files = !validation.empty() || inputs.size() >= 10;
  std::vector<Excerpt> held_out;
  for (std::size_t i = 0; i < clips_.size(); ++i) {
    const Clip& clip = clips_[i];
    const bool judged = validation.empty() ? i % 10 == 9 : i >= inputs.size();
    const std::size_t whole_or_none = judged ? 0 : clip.frames();
    const std::size_t border = by_files ? whole_or_none : clip.frames() * 4 / 5;
    if (border < clip.frames()) held_out.push_back({&clip, border, clip.frames()});
    if (border > 0) {
      training_.push_back({&clip, 0, border});
      ends_.push_back(border + (ends_.empty() ? 0 : ends_.back()));
    }
    warnings_.append_range(warnings[i]);
  }
  held_out_ = by_files ? fmt::format("{} of the {} files", held_out.size(), clips_.size())
                       : "the last fifth of each input";
  choose_validation(held_out);
}

/// Excerpts from all over what is held out. One that follows on from frames that are learned from
/// starts among them, to give the graph time to settle.
void Corpus::choose_validation(const std::vector<Excerpt>& held_out) {
  std::vector<Excerpt> all;
  for (const Excerpt& part : held_out) {
    for (std::size_t begin = part.begin;
         begin == part.begin || begin + (excerpt_frames / 2) < part.end; begin += excerpt_frames) {
      const std::size_t run_up = begin == part.begin ? std::min(begin, excerpt_frames / 4) : 0;
      all.push_back(
          {part.clip, begin - run_up, std::min(part.end, begin + excerpt_frames), run_up});
    }
  }
  const std::size_t count = std::min(all.size(), most_validation_excerpts);
  for (std::size_t i = 0; i < count; ++i)
    validation_.push_back(all[((2 * i) + 1) * all.size() / (2 * count)]);
}

Excerpt Corpus::draw(std::mt19937_64& random) const {
  const auto found = std::ranges::upper_bound(ends_, random() % ends_.back());
  const Excerpt& whole = training_[found - ends_.begin()];
  // A short input is cut too, so that the graph does not always do the very same on it.
  const std::size_t frames = std::min(excerpt_frames, whole.end - (whole.end / 8));
  const std::size_t begin = random() % (whole.end - frames + 1);
  return {whole.clip, begin, begin + frames};
}

std::uint64_t Corpus::hash() const {
  std::uint64_t hash = hash_of(held_out_);
  for (const Clip& clip : clips_) {
    hash = hash_of(fmt::format("{} {}", clip.rate, clip.channels), hash);
    hash = hash_of(
        {reinterpret_cast<const char*>(clip.samples.data()), clip.samples.size() * sizeof(double)},
        hash);
  }
  return hash;
}

}  // namespace foreflow::jobs
