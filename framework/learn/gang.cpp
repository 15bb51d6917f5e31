#include "framework/learn/gang.hpp"

#include <algorithm>
#include <utility>

namespace foreflow::dsp {
namespace {

constexpr std::size_t batch = 256;  // frames; enough to pay for bringing a kernel into the cache

}  // namespace

Gang::Gang(Model lanes, std::vector<const Model*> members, std::size_t input_width)
    : streams(members.size()),
      lanes_(std::move(lanes)),
      members_(std::move(members)),
      side_by_side_((5 + input_width) * batch * members_.size()) {
  deal_channels(lanes_, members_.size());
  for (std::size_t member = 0; member < members_.size(); ++member) take(member);
}

void Gang::hand_back(std::size_t member) const {
  Group& group = group_of(member);
  copy_state(group, member - group.first, *members_[member]->front(), 0);
}

void Gang::take(std::size_t member) const {
  Group& group = group_of(member);
  copy_state(*members_[member]->front(), 0, group, member - group.first);
  if (member == group.first) fill_spare_lanes(group);
}

void Gang::disband() {
  for (std::size_t member = 0; is_active() && member < members_.size(); ++member) hand_back(member);
  lanes_.clear();
}

void Gang::tune(const Training& training) const {
  for (const auto& group : lanes_) group->tune(training);
}

void Gang::scatter(const double* from, double* Streams::* stream, std::size_t count) const {
  const std::size_t width = streams.size();
  for (std::size_t c = 0; c < width; ++c) {
    double* to = streams[c].*stream;
    for (std::size_t n = 0; to && n < count; ++n) to[reached + n] = from[(n * width) + c];
  }
}

void Gang::run(std::size_t frames) {
  const std::size_t width = streams.size();
  const auto room = [&](std::size_t stream) { return &side_by_side_[stream * batch * width]; };
  for (reached = 0; reached < frames;) {
    const std::size_t count = std::min(batch, frames - reached);
    const auto gather = [&](const double* Streams::* stream, double* to,
                            std::size_t channels = 1) -> const double* {
      if (!(streams.front().*stream)) return nullptr;
      for (std::size_t c = 0; c < width; ++c) {
        const double* from = streams[c].*stream + (reached * channels);
        for (std::size_t i = 0; i < count * channels; ++i) to[(i * width) + c] = from[i];
      }
      return to;
    };
    Streams wide = streams.front();
    wide.in = gather(&Streams::in, room(5), wide.input_width);
    wide.target = wide.target == streams.front().in ? wide.in : gather(&Streams::target, room(0));
    wide.base = gather(&Streams::base, room(1));
    wide.upstream = gather(&Streams::upstream, room(2));
    wide.out = room(3);
    wide.error = room(4);
    wide.input_width *= width;
    wide.output_width = width;

    std::size_t sound = count;
    for (const auto& group : lanes_) {
      const std::size_t end = group->run(wide, 0, sound, true, true, nullptr);
      if (std::exchange(sound, end) > end) diverged = group->first + group->diverged_lane;
    }
    scatter(wide.out, &Streams::out, sound);
    scatter(wide.error, &Streams::error, sound);
    reached += sound;
    if (sound < count) return;
  }
}

}  // namespace foreflow::dsp
