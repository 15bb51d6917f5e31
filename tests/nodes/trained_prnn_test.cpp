// The trained PRNN's gradients against finite differences, and its weights file.

#include <numeric>

#include "apps/jobs/train/loss.hpp"
#include "nodes/prnn/trained/student.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;
using dsp::TrainedNetwork;

namespace {

/// Noise with about this deviation.
std::vector<float> floats(std::size_t count, double deviation, unsigned seed) {
  const Signal x = noise(count, seed);
  const double power =
      std::inner_product(x.begin(), x.end(), x.begin(), 0.0) / static_cast<double>(count);
  std::vector<float> scaled(count);
  std::ranges::transform(x, scaled.begin(), [&](double sample) {
    return static_cast<float>(sample * deviation / std::sqrt(power));
  });
  return scaled;
}

std::vector<Guess> guesses(std::size_t count, unsigned seed) {
  const std::vector<float> numbers = floats(2 * count, 0.3, seed);
  std::vector<Guess> all(count);
  for (std::size_t n = 0; n < count; ++n) all[n] = {numbers[n], std::exp(numbers[count + n])};
  return all;
}

double slope_of(float& number, const std::function<double()>& loss) {
  constexpr float step = 0x1p-8F;
  const float original = number;
  number = original + step;
  const double above = loss();
  number = original - step;
  const double below = loss();
  number = original;
  return (above - below) / (2 * step);
}

}  // namespace

TEST_CASE("Backpropagation through a chain agrees with finite differences") {
  constexpr std::size_t frames = 13;
  const TrainedNetwork::Shape shape =
      GENERATE(TrainedNetwork::Shape{1, 1, 16}, TrainedNetwork::Shape{5, 3, 32});
  const auto student = dsp::make_student(TrainedNetwork::random(shape, 1));
  std::ranges::copy(floats(shape.size(), 0.15, 2), student->weights().begin());
  const std::vector<float> features =
      floats(frames * dsp::Features::pitch(shape.predictions), 1, 3);
  const std::vector<Guess> slopes = guesses(frames, 4);
  const auto pass = student->pass(frames);
  const auto loss = [&] {
    std::vector<float> state = floats(shape.state_size(), 0.3, 5);
    double sum = 0;
    for (std::size_t n = 0; const Guess& guess : pass->forward(features, state)) {
      sum += (slopes[n].correction * guess.correction) + (slopes[n].deviation * guess.deviation);
      ++n;
    }
    return sum;
  };

  std::vector<float> gradient(shape.size());
  loss();
  pass->backward(slopes, gradient);
  for (const Block& block : student->blocks()) {
    double size = 0;
    double misfit = 0;
    // The step is prime to every width, so it reaches each row and column.
    for (std::size_t i = block.offset; i < block.offset + (block.rows * block.columns); i += 13) {
      const double expected = slope_of(student->weights()[i], loss);
      size = std::hypot(size, expected);
      misfit = std::hypot(misfit, expected - gradient[i]);
    }
    CAPTURE(block.offset);
    CHECK(misfit < 0.002 * size);
  }
}

TEST_CASE("The slopes of the training loss agree with finite differences of its equation") {
  constexpr std::size_t frames = 100;
  constexpr double usual_power = 2;
  std::vector<Lesson::Target> targets;
  for (const float error : floats(frames, 1, 6)) targets.push_back({error, 0.7});
  std::vector<Guess> guessed = guesses(frames, 7);
  const auto loss = [&] {
    double before = 0;
    double after = 0;
    double surprise = 0;
    for (std::size_t n = 0; n < frames; ++n) {
      const double left = targets[n].error - (0.7 * guessed[n].correction);
      const double scale = 0.7 * guessed[n].deviation;
      before += targets[n].error * targets[n].error;
      after += left * left;
      surprise += std::log(scale) + (4.5 * std::log1p(left * left / (6 * scale * scale)));
    }
    const double loudness = before / frames / usual_power;
    return (0.7 * frames * (1 + loudness) / 4 * std::log(after + (before / 100))) +
           (0.3 * surprise);
  };
  std::vector<Guess> slopes(frames);
  jobs::loss_slopes(targets, guessed, usual_power, slopes);
  for (std::size_t n = 0; n < frames; ++n) {
    CHECK(std::abs(slope_of(guessed[n].correction, loss) - slopes[n].correction) < 1e-3);
    CHECK(std::abs(slope_of(guessed[n].deviation, loss) - slopes[n].deviation) < 1e-3);
  }
}

TEST_CASE("Weights that are cut short or have a byte changed are refused") {
  const std::string bytes = TrainedNetwork::random({1, 1, 16}, 1).encode();
  CHECK(TrainedNetwork::decode(bytes, "w", {}).encode() == bytes);
  for (std::size_t i = 0; i < bytes.size(); i += i < 40 ? 1 : 97) {
    std::string damaged = bytes;
    damaged[i] = static_cast<char>(~damaged[i]);
    CHECK_THROWS_AS(TrainedNetwork::decode(damaged, "w", {}), Refusal);
    CHECK_THROWS_AS(TrainedNetwork::decode(bytes.substr(0, i), "w", {}), Refusal);
  }
}

TEST_CASE("The modules of a trained PRNN give the same bits on any threads and blocks") {
  const std::string yaml = R"(nodes:
  x: {type: audio_in, path: )" SOURCE_DIR R"(/data/speech/sense_and_sensibility_1.wav}
  p: {type: speech, in: x}
  all: {type: recorder, in: [p, p.scale]})";
  const Signal expected = record(yaml, {.threads = 1, .frames = 1500}).at("all");
  for (const std::size_t threads : {2, 16}) {
    CHECK(identical(record(yaml, {.threads = threads, .block = 333, .frames = 1500}).at("all"),
                    expected));
  }
}
