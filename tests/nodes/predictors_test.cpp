// What every predictor promises.

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

constexpr std::array predictors{
    "type: lms",
    "type: nlms, order: 33",
    "type: nlms, leakage: 0.001",
    "type: rls, order: 13",
    "type: rls, scaling: none",
    "type: apa, projections: 3",
    "type: gngd",
    "type: kalman",
    "type: lattice",
    "type: match",
    "type: prnn",
    "type: prnn, order: 4, trainer: sg, activation: logistic, scaling: none, step: 0.1",
    "type: prnn, neurons: 3, order: 5, trainer: nsg, pretrain_samples: 300, pretrain_epochs: 2",
    "type: prnn_module, lag: 2",
    "type: cern",
    "type: previous",
    "type: speech_fast",
    "type: speech_adaptive",
    "type: speech",
    "type: music",
    "type: series"};

/// Speech on each channel, with a few missing samples.
Signal input(std::size_t frames, std::size_t channels) {
  Signal samples(frames * channels);
  for (std::size_t c = 0; c < channels; ++c) {
    const Signal channel = speech(frames, 6000 + (900 * c));
    for (std::size_t n = 0; n < frames; ++n) {
      samples[(n * channels) + c] = (n + (7 * c)) % 97 == 50 ? missing : channel[n];
    }
  }
  return samples;
}

Signal part(const Signal& whole, std::size_t begin, std::size_t end) {
  return {whole.data() + begin, whole.data() + std::min(end, whole.size())};
}

}  // namespace

TEST_CASE("Changing the input from frame n on changes no prediction up to frame n") {
  const std::string node = GENERATE(from_range(predictors));
  const std::size_t n = GENERATE(0, 1, 299, 300);
  CAPTURE(node, n);
  const Signal original = input(400, 1);
  Signal changed = original;
  std::fill(changed.data() + n, changed.data() + changed.size(), 0.9);
  Processor first = processor(node);
  Processor second = processor(node);
  const Signal before = run(first, original);
  const Signal after = run(second, changed);
  CHECK(identical(part(before, 0, n + 1), part(after, 0, n + 1)));
  CHECK_FALSE(identical(before, after));
}

TEST_CASE("Cutting the input, or saving and restoring at the cuts, changes nothing") {
  const std::string node = GENERATE(from_range(predictors));
  const std::size_t channels = GENERATE(1, 5);
  CAPTURE(node, channels);
  const Signal x = input(450, channels);
  Processor whole = processor(node, channels);
  const Signal expected = run(whole, x);
  CHECK(std::ranges::none_of(expected, is_missing));

  Processor continued = processor(node, channels);
  Signal pieces;
  for (const auto& [begin, end] :
       {std::pair(0U, 1U), {1U, 8U}, {8U, 148U}, {148U, 333U}, {333U, 450U}}) {
    Processor restored = processor(node, channels);
    restored.restore(continued.save());
    const Signal piece = run(continued, part(x, begin * channels, end * channels));
    CHECK(identical(run(restored, part(x, begin * channels, end * channels)), piece));
    pieces.append_range(piece);
  }
  CHECK(identical(pieces, expected));

  continued.reset();
  CHECK(identical(run(continued, x), expected));
}

TEST_CASE("A channel among others has the bits of its run alone") {
  const std::string node = GENERATE(from_range(predictors));
  CAPTURE(node);
  if (node == "type: speech" || node == "type: music") return;  // They use the other channels.
  const std::size_t channels = node == "type: series" ? 2 : 11;
  const Signal x = input(350, channels);
  Processor many = processor(node, channels);
  const Signal together = run(many, x);
  for (const std::size_t c : {std::size_t{1}, channels - 1}) {
    Processor mono = processor(node);
    CHECK(identical(channel_of(together, c, channels), run(mono, channel_of(x, c, channels))));
  }
}

TEST_CASE("State saved under one instruction set carries on under another") {
  const std::string node =
      GENERATE("type: prnn, order: 4", "type: rls, order: 5", "type: speech_fast");
  const Signal x = input(200, 4);
  Processor original = processor(node, 4);
  run(original, x);
  const std::string state = original.save();
  const Signal expected = run(original, x);
  for_each_instruction_set([&] {
    Processor other = processor(node, 4);
    other.restore(state);
    CHECK(identical(run(other, x), expected));
  });
}

TEST_CASE("Streaming allocates nothing") {
  const std::string node = GENERATE(from_range(predictors));
  CAPTURE(node);
  const Signal x = input(700, 1);
  Signal y(x.size());
  const std::size_t at_first = allocations();
  Processor model = processor(node);
  const std::size_t when_loaded = allocations();
  model.process(x, y);
  const std::size_t at_last = allocations();
  CHECK(when_loaded > at_first);
  CHECK(at_last == when_loaded);
}

TEST_CASE("A predictor inside a loop gives what it gives on whole blocks") {
  const std::string node = GENERATE(from_range(predictors));
  CAPTURE(node);
  const auto output = [&](const char* feed) {
    return record(fmt::format(R"(nodes:
  x: {{type: signal, shape: noise, frames: 350}}
  nothing: {{type: gain, in: p, factor: 0}}
  looped: {{type: add, in: [x, nothing]}}
  p: {{in: {}, {}}}
  out: {{type: recorder, in: p}})",
                              feed, node))
        .at("out");
  };
  CHECK(identical(output("looped"), output("x")));
}

TEST_CASE("A missing target is not trained on") {
  const std::string node =
      GENERATE("type: nlms", "type: rls", "type: prnn, modules: 1", "type: kalman, drift: 0",
               "type: lms, target: target", "type: iir_combiner, target: target");
  CAPTURE(node);
  Processor model = processor(node, 1, "[p.error, p.weights]");
  run(model, speech(200), speech(200, 6001));
  const bool has_target = model.inputs().size() == 2;
  const Signal rows = run(model, has_target ? speech(3) : Signal(3, missing), Signal(3, missing));
  const std::size_t width = model.outputs().front().width;
  CHECK(is_missing(rows[0]));
  CHECK(identical(part(rows, 1, width), part(rows, (2 * width) + 1, 3 * width)));
}

TEST_CASE("Freezing holds the weights, and thawing lets them learn again") {
  const std::string node = GENERATE(
      "p: {type: lms, in: in}", "p: {type: nlms, in: in, leakage: 0.01}", "p: {type: rls, in: in}",
      "p: {type: nlms, in: a, target: in}", "p: {type: apa, in: in}", "p: {type: gngd, in: in}",
      "p: {type: kalman, in: in}", "p: {type: match, in: in}",
      "p: {type: match, in: in, base: a, key: signal, sharpness: 64}", "p: {type: prnn, in: in}",
      "p: {type: prnn_module, in: in, pretrain_samples: 700, pretrain_epochs: 1}",
      "p: {type: iir_combiner, in: [a, b], target: in}", "p: {type: mix, in: [a, b], target: in}",
      "p: {type: stack, in: [a, b], target: in}");
  CAPTURE(node);
  Processor model(Description::from_text(R"(inputs: [in]
outputs: {out: p.weights}
nodes:
  a: {type: delay, in: in}
  b: {type: nlms, in: in}
  )" + node),
                  {.rate = 16000});
  const std::size_t width = model.outputs().front().width;
  const auto changes = [&](const Signal& x) {
    const Signal rows = run(model, x);
    return !identical(part(rows, 0, width), part(rows, rows.size() - width, rows.size()));
  };
  CHECK(changes(speech(600)));
  model.set("p.freeze", true);
  CHECK_FALSE(changes(speech(600, 6600)));
  CHECK_FALSE(changes(Signal(3000)));
  CHECK_FALSE(changes(noise(100)));
  model.set("p.freeze", false);
  CHECK(changes(speech(600)));
}

TEST_CASE("A frozen match goes on repeating the period that it had found") {
  const Signal period = noise(100);
  Signal x;
  for (int i = 0; i < 10; ++i) x.append_range(period);
  Processor model = processor("type: match");
  run(model, x);
  model.set("p.freeze", true);
  CHECK(largest_difference(run(model, x), x) < largest_difference(Signal(x.size()), x) / 4);
}

TEST_CASE("A frozen PRNN keeps even the weights that its guard would shrink") {
  Processor model = processor(
      "type: prnn, neurons: 1, order: 1, weights: [[1, 0, 2]], freeze: true", 1, "p.weights");
  CHECK(part(run(model, speech(10)), 27, 30) == Signal{1, 0, 2});
}
