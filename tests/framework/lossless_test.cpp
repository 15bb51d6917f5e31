#include <unistd.h>

#include <random>

#include "framework/base/read_file.hpp"
#include "framework/io/range_coder.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;
using lossless::Sound;

namespace {

using Integers = std::vector<std::int32_t>;

std::string fixture(const std::string& name) {
  return SOURCE_DIR "/tests/fixtures/lossless/" + name;
}

std::string content_of(const std::string& path) {
  return read_file(path, 1 << 20);
}

/// What `job` writes.
std::string output_of(lossless::Outcome (*job)(const std::string&, const std::string&,
                                               const lossless::Options&),
                      const std::string& input) {
  const std::string path =
      std::filesystem::temp_directory_path() / fmt::format("foreflow-test-{}", getpid());
  job(input, path, {});
  std::string bytes = content_of(path);
  std::filesystem::remove(path);
  return bytes;
}

Integers full_scale_noise(std::size_t count, std::size_t bits, unsigned seed = 1) {
  std::mt19937 random(seed);
  Integers samples(count);
  for (std::int32_t& sample : samples) sample = static_cast<std::int32_t>(random()) >> (32 - bits);
  return samples;
}

Integers speech_of(std::size_t frames, double full_scale) {
  Integers samples;
  for (const double x : speech(frames))
    samples.push_back(static_cast<int>(std::lrint(full_scale * x)));
  return samples;
}

/// Returns the compressed size.
double round_trip(const Sound& sound, const lossless::Options& options = {}) {
  const std::string compressed = lossless::compress(sound, options);
  const Sound restored = lossless::decompress(compressed);
  CHECK(restored.samples == sound.samples);
  CHECK(std::tie(restored.channels, restored.rate, restored.bits) ==
        std::tie(sound.channels, sound.rate, sound.bits));
  return static_cast<double>(compressed.size());
}

lossless::Options with(const std::string& node) {
  return {.predictor = Description::from_text(
              "{inputs: [in], outputs: {out: p}, nodes: {p: {in: in, " + node + "}}}")};
}

/// Gives other results in a loop than on blocks, against the rules for nodes.
class Fickle final : public Phased<Fickle> {
 public:
  void predict(std::size_t n) { out[n][0] = 0.01; }
  void run(std::size_t frames) override { std::fill_n(out.data, frames, 0.0); }

 private:
  Input in{this, "in", "", {.phase = Phase::second}};
  Output out{this, "out", "", 1};
};

const Registration<Fickle> fickle{"fickle", "Tests", ""};

}  // namespace

TEST_CASE("Compressed files of format 1 are read and written alike on every instruction set") {
  for_each_instruction_set([] {
    for (const std::string name : {"speech", "music"}) {
      CAPTURE(name);
      const std::string sound = fixture(name + ".wav");
      const std::string compressed = fixture(name + ".ffl");
      CHECK((output_of(lossless::decompress, compressed) == content_of(sound)));
      CHECK((output_of(lossless::compress, sound) == content_of(compressed)));
    }
    CHECK((output_of(lossless::decompress, fixture("carried.ffl")) ==
           content_of(fixture("speech.wav"))));
  });
}

TEST_CASE("Silence, noise, extremes, one frame and no frames come back at any depth") {
  const std::size_t bits = GENERATE(8, 16, 24, 32);
  const auto [channels, rate] = GENERATE(std::pair(1U, 16000U), std::pair(3U, 48000U));
  CAPTURE(bits, channels, rate);
  const auto size_of = [&, channels = channels, rate = rate](Integers samples) {
    return round_trip({std::move(samples), channels, rate, bits});
  };
  const auto highest = static_cast<std::int32_t>((std::int64_t{1} << (bits - 1)) - 1);
  Integers extremes = full_scale_noise(300, 2);
  for (std::int32_t& sample : extremes) sample = sample < 0 ? -highest - 1 : highest * sample;

  CHECK(size_of({}) < 70);
  CHECK(size_of(Integers(channels, highest)) < 110);
  CHECK(size_of(Integers(30000)) < 130);
  CHECK(size_of(extremes) < 300);
  CHECK(size_of(full_scale_noise(300, bits)) < (300.0 / 8 * static_cast<double>(bits)) + 100);
}

TEST_CASE("Noise grows by under 1%") {
  CHECK(round_trip({full_scale_noise(6000, 16), 1, 8000}) < 1.01 * 12000);
}

TEST_CASE("Values that never occur, and unused low bits, cost next to nothing") {
  const Integers plain = speech_of(6000, 512);
  const double gain = GENERATE(3.7, 256.0, 1500.3);
  Integers amplified;
  for (const double x : plain) amplified.push_back(static_cast<int>(std::lrint(gain * x)));
  const lossless::Options quick = with("type: rls");
  CHECK(round_trip({amplified, 1, 16000, 24}, quick) <
        1.1 * round_trip({plain, 1, 16000, 24}, quick));
}

TEST_CASE("A later channel that follows from an earlier one is cheap, whichever leads") {
  const std::size_t rate = GENERATE(16000, 48000);
  const std::size_t start = GENERATE(0, 100, 200);
  CAPTURE(rate, start);
  const Integers voice = speech_of(2200, 32768);
  const Integers first(voice.begin() + 100, voice.end() - 100);
  Integers both;
  for (std::size_t n = 0; n < first.size(); ++n)
    both.insert(both.end(), {first[n], -voice[start + n]});
  CHECK(round_trip({both, 2, rate}) <
        1.5 * static_cast<double>(lossless::compress({first, 1, rate}).size()));
}

TEST_CASE("No cut and no changed bit gives samples") {
  const std::string whole = lossless::compress({speech_of(40, 2048), 2, 100});
  for (std::size_t at = 0; at < whole.size(); ++at) {
    CAPTURE(at);
    std::string changed = whole;
    changed[at] = static_cast<char>(changed[at] ^ (1 << (at % 8)));
    CHECK_THROWS_AS(lossless::decompress(changed), Error);
    CHECK_THROWS_AS(lossless::decompress(whole.substr(0, at)), Error);
  }
}

TEST_CASE("A predictor that diverges loses nothing") {
  round_trip({speech_of(2000, 32768), 2, 16000}, with("type: lms, step: 1000"));
}

TEST_CASE("No file is made with a predictor that could not decode it") {
  const Sound sound{speech_of(500, 32768), 1, 16000};
  CHECK_MENTIONS(refusal_of([&] { lossless::compress(sound, with("type: gain")); }), "leaks");
  CHECK_THROWS_AS(lossless::compress(sound, with("type: fickle")), Failure);
}

TEST_CASE("Sound that is not what it claims is refused") {
  CHECK_MENTIONS(refusal_of([] { lossless::compress({{0, 128}, 1, 8000, 8}); }), "fit in 8 bits");
  CHECK_MENTIONS(refusal_of([] { lossless::compress({{1, 2, 3}, 2, 8000}); }), "whole frames");
  CHECK_MENTIONS(refusal_of([] { lossless::compress({{1}, 1, 0}); }), "0 Hz");
}

TEST_CASE("The range coder takes the entropy of its symbols, from any guess") {
  constexpr std::uint64_t count = 1000;
  const auto below = [](std::uint64_t s) {
    return io::RangeCoder::total / (count * count) * s * s;
  };
  Integers symbols = full_scale_noise(20000, 11);
  io::RangeCoder encoder;
  double bits = 0;
  for (std::int32_t& symbol : symbols) {
    symbol = std::abs(symbol) % 1000;
    encoder.code(symbol, count, below);
    bits -= std::log2(((2.0 * symbol) + 1) / (count * count));
  }
  const std::string code = encoder.finish();
  CHECK(std::abs(static_cast<double>(code.size()) - (bits / 8)) < 3);

  io::RangeCoder decoder(code);
  Integers decoded;
  for (std::size_t i = 0; i < symbols.size(); ++i) {
    decoded.push_back(static_cast<std::int32_t>(decoder.code(i % count, count, below)));
  }
  CHECK(decoded == symbols);
  CHECK_FALSE(decoder.is_exhausted());
}
