#pragma once

#include <array>

#include "framework/threads/crew.hpp"

namespace foreflow {

inline constexpr std::size_t most_legs = 16;

/// Calls `work(leg, piece)` for each of `legs` legs of each of `pieces` pieces. A piece has its
/// legs in order and a leg its pieces, but with a crew, different legs run at once. Then as many
/// pieces are under way as the crew has members. `frames` is what they add up to.
template <class Work>
void relay(Crew* crew, std::size_t legs, std::size_t pieces, std::size_t frames, Work work) {
  const std::size_t members = crew ? crew->size() : 1;
  struct alignas(cache_line) Runner {
    std::size_t round = 0;
  };
  std::array<Runner, most_legs> runners;
  // The last member takes the first legs, and each other runs a round behind the one after it.
  const auto run_round = [&](std::size_t member) {
    const std::size_t place = members - 1 - member;
    const std::size_t piece = runners.at(member).round++ - place;
    for (std::size_t leg = place * legs / members;
         piece < pieces && leg < (place + 1) * legs / members; ++leg) {
      work(leg, piece);
    }
    crew->receive(member);
    if (member > 0) crew->hand_down(member);
  };
  if (crew && pieces > 1 && crew->begin_shift(std::cref(run_round))) {
    for (std::size_t round = 0; round + 1 < pieces + members; ++round) {
      crew->begin_round();
      run_round(0);
    }
  } else {
    for (std::size_t i = 0; i < pieces * legs; ++i) work(i % legs, i / legs);
  }
  if (crew && pieces > 1) crew->end_shift(frames);
}

}  // namespace foreflow
