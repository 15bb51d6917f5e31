// The same bits on every machine, and in every release.

#include <bit>
#include <fstream>
#include <numeric>

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

struct Golden {
  const char* node;
  std::uint32_t hash;
};

/// Release 0.1.0 gives these too, with AVX-512. The sizes reach each case of the order of sums.
constexpr auto golden_predictors = std::to_array<Golden>({
    {"type: lms, order: 5", 0x3ad0bb49},
    {"type: nlms", 0x7352e2f1},
    {"type: nlms, order: 32", 0x2a140bee},
    {"type: nlms, order: 53, leakage: 0.001", 0xb478c0bf},
    {"type: nlms, order: 20, target: target", 0x12a0acbf},
    {"type: apa, order: 37, projections: 3", 0x1827345d},
    {"type: gngd, order: 21", 0x00f7f19d},
    {"type: rls, order: 3", 0xd64f0d23},
    {"type: rls, order: 14, scaling: none", 0xf4a368b0},
    {"type: rls, order: 23, target: target", 0x1bb7cbb4},
    {"type: rls, order: 50", 0x45139c48},
    {"type: kalman", 0x11d4214b},
    {"type: kalman, order: 5, base: target", 0x9e12a627},
    {"type: match, shortest: 10, longest: 90", 0x01da63e0},
    {"type: prnn", 0x8dffb2dc},
    {"type: prnn, order: 4", 0x3ed6e14a},
    {"type: prnn, order: 9, modules: 2", 0x6067c365},
    {"type: prnn, order: 4, trainer: sg, activation: logistic, scaling: none", 0xaf453a3a},
    {"type: prnn, neurons: 5, order: 9, modules: 2, trainer: nsg", 0x96261059},
    {"type: prnn, neurons: 9, order: 3, modules: 2, trainer: sg", 0x81787e0c},
    {"type: prnn, order: 5, trainer: nsg, pretrain_samples: 50, pretrain_epochs: 2", 0x55ee40aa},
    {"type: prnn_module, lag: 1, upstream: target", 0x579f2b45},
    {"type: iir_combiner, target: target, feedback: 3", 0x5dcd22a0},
    {"type: previous", 0xdc48eacf},
    {"type: speech_fast", 0x152314cf},
    {"type: speech_adaptive", 0xf40f11b9},
    {"type: quantiser", 0x18c61234},
    {"type: gain, factor: 0.3, offset: 0.1", 0xf6be0294},
    {"type: clip, limit: 0.01", 0x8bd45c2a},
    {"type: fir, weights: [0.3, -0.7, 0.11]", 0x04d9c5f5},
    {"type: delay, samples: 3", 0xe30f6f6c},
    {"type: fill, with: target", 0x06322fdd},
});

/// 0.1.0 had other last bits for these, as it left them to the machine's libraries.
constexpr auto golden_expanders = std::to_array<Golden>({
    {"type: fenn", 0xcef16db0},
    {"type: volterra, degree: 3", 0x3ad8b016},
    {"type: rbf", 0x8faf1c20},
    {"type: fourier, decay: 0.9", 0xf6b92a7d},
    {"type: cern", 0xc6443796},
    {"type: series", 0x31979598},
});

/// FNV-1a.
std::uint32_t hash_of(const Signal& signal) {
  std::uint32_t hash = 2166136261;
  for (const double sample : signal) {
    for (const auto byte : std::bit_cast<std::array<std::uint8_t, sizeof sample>>(sample)) {
      hash = (hash ^ byte) * 16777619;
    }
  }
  return hash;
}

/// Speech with a late start, a gap and a silence. The last channel does not depend on the count.
Signal rough_speech(std::size_t channels, std::size_t start) {
  constexpr std::size_t frames = 250;
  Signal samples(frames * channels);
  for (std::size_t c = 0; c < channels; ++c) {
    const std::size_t shift = channels - c;
    Signal channel = speech(frames, start + (900 * shift));
    std::fill_n(channel.data(), 2 * shift, 0);
    channel[100 + shift] = missing;
    std::fill_n(&channel[150 + shift], 20, 0);
    for (std::size_t n = 0; n < frames; ++n) samples[(n * channels) + c] = channel[n];
  }
  return samples;
}

/// Of the node's last channel. With a `target`, all channels are predicted from one input.
std::uint32_t hash_among(const std::string& node, std::size_t channels) {
  const std::size_t inputs = !node.contains("target: ") ? channels : 1;
  Processor model(
      Description::from_text(fmt::format(
          "inputs: [in, target]\noutputs: {{out: p}}\nnodes:\n  p: {{in: in, {}}}", node)),
      {.rate = 16000, .channels = {inputs, channels}});
  return hash_of(channel_of(run(model, rough_speech(inputs, 6000), rough_speech(channels, 6001)),
                            channels - 1, channels));
}

template <class T>
Signal released(const std::string& name) {
  std::ifstream file(SOURCE_DIR "/tests/fixtures/released/" + name, std::ios::binary);
  Signal numbers;
  for (T number{}; file.read(reinterpret_cast<char*>(&number), sizeof number);) {
    numbers.push_back(number);
  }
  return numbers;
}

}  // namespace

TEST_CASE("Each predictor has its golden hash on every instruction set, alone and in lanes") {
  const Golden golden = GENERATE(from_range(golden_predictors));
  CAPTURE(golden.node);
  for_each_instruction_set([&] {
    CHECK(hash_among(golden.node, 1) == golden.hash);
    CHECK(hash_among(golden.node, 5) == golden.hash);
  });
}

TEST_CASE("Each expander has its golden hash on every instruction set") {
  const Golden golden = GENERATE(from_range(golden_expanders));
  CAPTURE(golden.node);
  const std::size_t channels = std::string_view(golden.node) == "type: series" ? 1 : 9;
  for_each_instruction_set([&] {
    Processor model = processor(golden.node, channels);
    CHECK(hash_of(run(model, rough_speech(channels, 6000))) == golden.hash);
  });
}

TEST_CASE("The trained predictors have their golden hashes on every instruction set") {
  const Golden golden =
      GENERATE(Golden{"type: speech", 0xc70df75a}, Golden{"type: music", 0x3798b866});
  CAPTURE(golden.node);
  Signal stereo = rough_speech(2, 6000);
  std::fill_n(&stereo[400], 40, missing);
  for_each_instruction_set([&] {
    Processor model = processor(golden.node, 2);
    CHECK(hash_of(run(model, stereo)) == golden.hash);
  });
}

TEST_CASE("Signals, and arithmetic on them, have their golden hashes on every instruction set") {
  for_each_instruction_set([] {
    const auto signals = record(R"(nodes:
  noise: {type: signal, shape: noise, seed: 7, amplitude: 0.3, frames: 30000}
  tone: {type: signal, frequency: 441.3, frames: 30000}
  product: {type: multiply, in: [noise, noise, noise]}
  sum: {type: add, in: [product, noise]}
  difference: {type: subtract, in: [sum, product]}
  from_noise: {type: recorder, in: [noise, product, sum, difference]}
  from_tone: {type: recorder, in: tone})");
    CHECK(hash_of(signals.at("from_noise")) == 0x26da6f1e);
    CHECK(hash_of(signals.at("from_tone")) == 0x848c6ad2);
  });
}

TEST_CASE("speech_fast keeps the bits of 0.1.0 at every usual rate") {
  Signal all;
  for (const double rate : {4000, 8000, 11025, 12000, 22050, 32000, 44100, 48000, 96000, 192000}) {
    Processor model(
        Description().input("in").node("p", "speech_fast", {{"in", "in"}}).output("out", "p"),
        {.rate = rate});
    // Long enough to reach the longest lag.
    std::ranges::copy(run(model, speech(static_cast<std::size_t>(rate / 50))),
                      std::back_inserter(all));
  }
  CHECK(hash_of(all) == 0x13ee0528);
}

TEST_CASE("Every code of every size keeps the value that it had in 0.1.0") {
  Signal all;
  for (std::size_t bits = 2; bits <= 12; ++bits) {
    // A channel for each code, so that all meet the same step size.
    Signal codes(std::size_t{1} << bits);
    std::ranges::iota(codes, 0);
    Processor model = processor(fmt::format("type: dequantiser, bits: {}", bits), codes.size());
    all.append_range(run(model, codes));
  }
  CHECK(hash_of(all) == 0x6faf503c);
}

TEST_CASE("What 0.1.0 wrote is predicted and decoded bit for bit on every instruction set") {
  const Signal predictions = released<double>("speech_fast.f64");
  const Signal codes = released<std::uint8_t>("adpcm_codes.u8");
  const Signal clip = sound(SOURCE_DIR "/data/speech/sense_and_sensibility_1.wav", 8000);
  const Signal expected =
      sound(SOURCE_DIR "/tests/fixtures/released/adpcm_decoded.flac", codes.size());
  REQUIRE(codes.size() > predictions.size());
  for_each_instruction_set([&] {
    Processor predictor = processor("type: speech_fast");
    CHECK(identical(run(predictor, clip), predictions));
    Processor decoder(Description::from_text(R"(inputs: [code]
outputs: {out: decoded}
nodes:
  residual: {type: dequantiser, in: code}
  predictor: {type: speech_fast, in: decoded}
  decoded: {type: add, in: [predictor, residual]})"),
                      {.rate = 16000});
    const Signal decoded = run(decoder, codes);
    CHECK(largest_difference(decoded, expected) <= 0.5 / 32768);  // the file has 16 bits
    CHECK(hash_of(decoded) == 0x6159364a);
  });
}
