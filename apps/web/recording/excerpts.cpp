#include "apps/web/recording/excerpts.hpp"

#include <algorithm>

namespace foreflow::web {
namespace {

/// In the order of this, the van der Corput sequence, the first few of any number are evenly
/// spread.
std::uint64_t bits_reversed(std::uint64_t number) {
  std::uint64_t reversed = 0;
  for (int bit = 63; number > 0; --bit, number >>= 1) reversed |= (number & 1) << bit;
  return reversed;
}

}  // namespace

void Excerpts::add(std::size_t frame, std::span<const double> samples) {
  while (kept_.size() > most_) {
    stride_ *= 2;
    std::erase_if(kept_, [this](const Excerpt& excerpt) { return !keeps(excerpt.first); });
  }
  if (!keeps(frame)) return;
  if (kept_.empty() || kept_.back().first / length != frame / length)
    kept_.emplace_back(Excerpt{frame, {}}).samples.reserve(length);
  kept_.back().samples.append_range(samples);
}

Json Excerpts::json(const Excerpt& end, std::size_t bytes, bool exact) const {
  std::vector<const Excerpt*> chosen{&end};
  for (const Excerpt& excerpt : kept_) {
    if (excerpt.first < end.first) chosen.push_back(&excerpt);
  }
  std::ranges::sort(chosen.begin() + 1, chosen.end(), {},
                    [](const Excerpt* one) { return bits_reversed(one->first / length); });
  std::size_t count = 0;
  for (std::size_t each = exact ? 0 : sizeof(float), held = 0; count < chosen.size(); ++count) {
    if (exact) each = std::max(each, exact_bytes_each(chosen[count]->samples));
    held += chosen[count]->samples.size();
    if (held * each > bytes) break;
  }
  chosen.resize(count);
  std::ranges::sort(chosen, {}, &Excerpt::first);

  std::vector<double> samples;
  std::vector<double> firsts;  // of the runs of excerpts that join up
  std::vector<double> ends;
  for (const Excerpt* excerpt : chosen) {
    const auto first = static_cast<double>(excerpt->first);
    if (ends.empty() || ends.back() < first) {
      firsts.push_back(first);
      ends.push_back(first);
    }
    const auto overlap = static_cast<std::ptrdiff_t>(ends.back() - first);
    samples.insert(samples.end(), excerpt->samples.begin() + overlap, excerpt->samples.end());
    ends.back() = first + static_cast<double>(excerpt->samples.size());
  }
  return {{"firsts", packed_exactly(firsts)},
          {"ends", packed_exactly(ends)},
          {"samples", exact ? packed_exactly(samples) : packed(samples)}};
}

}  // namespace foreflow::web
