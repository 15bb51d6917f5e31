// The copies of a `per_channel` subgraph share vectors, and nobody can tell.

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

constexpr std::size_t frames = 300;
constexpr std::size_t channels = 13;  // a whole gang, and one with lanes to spare

/// Each channel has a late start and a gap of its own.
Signal voices(std::size_t start = 6000) {
  Signal samples(frames * channels);
  for (std::size_t c = 0; c < channels; ++c) {
    Signal voice = speech(frames, start + (700 * c));
    std::fill_n(voice.begin(), c, 0);
    std::fill_n(&voice[40 + (5 * c)], c % 4, missing);
    for (std::size_t n = 0; n < frames; ++n) samples[(n * channels) + c] = voice[n];
  }
  return samples;
}

bool has_gang(const Processor& model) {
  return std::ranges::any_of(model.graph().units, &Unit::is_gang);
}

}  // namespace

TEST_CASE("A channel in a gang has the bits that it has alone") {
  const std::string node = GENERATE("type: speech_fast", "type: speech_adaptive");
  const std::string output = GENERATE("p", "p.error");
  const Signal in = voices();
  for (const std::size_t c : {0, 7, 11}) {
    Processor alone = processor(node, 1, output);
    Processor together = processor(node, channels, output);
    REQUIRE(has_gang(together));
    CHECK(identical(channel_of(run(together, in), c, channels),
                    run(alone, channel_of(in, c, channels))));
  }
}

TEST_CASE("A gang has the same bits on every instruction set, and allocates nothing") {
  const Signal in = voices();
  Processor reference = processor("type: speech_fast", channels);
  const Signal expected = run(reference, in);
  for_each_instruction_set([&] {
    Processor model = processor("type: speech_fast", channels);
    Signal out(in.size());
    const std::size_t before = allocations();
    model.process(in, out);
    CHECK(allocations() == before);
    CHECK(identical(out, expected));
  });
}

TEST_CASE("A gang is saved, restored and reset") {
  Processor first = processor("type: speech_fast", channels);
  Processor second = processor("type: speech_fast", channels);
  const Signal start = run(first, voices());
  second.restore(first.save());
  CHECK(identical(run(second, voices(9000)), run(first, voices(9000))));
  first.reset();
  CHECK(identical(run(first, voices()), start));
}

TEST_CASE("A setting reaches all of a gang, or the one copy that it names") {
  const bool for_all = GENERATE(false, true);
  Processor together = processor("type: speech_fast", channels);
  run(together, voices());
  together.set(for_all ? "p/slow.forgetting" : "p[3]/slow.forgetting", 0.9);
  const Signal out = run(together, voices(9000));
  for (const std::size_t c : {0, 2, 9}) {
    Processor alone = processor("type: speech_fast");
    run(alone, channel_of(voices(), c, channels));
    if (for_all || c == 2) alone.set("p/slow.forgetting", 0.9);
    CHECK(
        identical(channel_of(out, c, channels), run(alone, channel_of(voices(9000), c, channels))));
  }
}

TEST_CASE("The copy that diverges is the one that is named") {
  Processor model(Description::from_text(R"(per_channel: true
inputs: [in]
outputs: {out: p}
nodes:
  p: {type: lms, in: in, scaling: none, step: 0.1})"),
                  {.rate = 16000, .channels = {channels}});
  REQUIRE(has_gang(model));
  Signal in = voices();
  for (std::size_t n = 0; n < frames; ++n) in[(n * channels) + 5] *= 1000;
  std::string message;
  try {
    run(model, in);
  } catch (const Failure& failure) {
    message = failure.what();
  }
  CHECK_MENTIONS(message, "[6]/p");
}
