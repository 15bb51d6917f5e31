// The echo family keeps the engine's promises. tests/python/test_cancel.py has its accuracy.

#include <complex>
#include <numbers>
#include <numeric>

#include "framework/simd/fft.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

/// An echo that has all that the canceller follows: a long delay, clipping and drift, and a gap.
struct Scene {
  Signal reference = noise(frames);
  Signal microphone = noise(frames, 2);

  Scene() {
    for (std::size_t n = 0; n < frames; ++n) {
      if (n > 0) reference[n] += 0.9 * reference[n - 1];
      microphone[n] *= 0.01;
      const double time = (0.9997 * static_cast<double>(n)) - 700;
      if (time < 0) continue;
      const auto played = [&](std::size_t at) { return std::clamp(reference[at], -3.0, 3.0); };
      const auto whole = static_cast<std::size_t>(time);
      microphone[n] += std::lerp(played(whole), played(whole + 1), time - std::floor(time));
    }
    microphone[9000] = reference[9500] = missing;
  }

  /// A sweep, which sets the tone follower to work.
  static Scene sweep() {
    Scene scene;
    scene.microphone = noise(frames, 2);
    for (std::size_t n = 0; n < frames; ++n) {
      const auto time = static_cast<double>(n);
      scene.reference[n] = std::sin((0.2 + (2e-5 * time)) * time);
      scene.microphone[n] *= 0.01;
      if (n >= 90) scene.microphone[n] += scene.reference[n - 9] + (0.5 * scene.reference[n - 90]);
    }
    scene.microphone[9000] = scene.reference[9500] = missing;
    return scene;
  }

  void process(Processor& canceller, std::size_t begin, std::size_t end, Signal& cleaned) const {
    const std::array in{std::span(microphone).subspan(begin, end - begin),
                        std::span(reference).subspan(begin, end - begin)};
    const std::array out{std::span(cleaned).subspan(begin, end - begin)};
    canceller.process(in, out);
  }

  [[nodiscard]] Signal cleaned_by(Processor canceller, std::size_t block = frames) const {
    Signal cleaned(frames);
    for (std::size_t n = 0; n < frames; n += block) {
      process(canceller, n, std::min(n + block, frames), cleaned);
    }
    return cleaned;
  }

  static constexpr std::size_t frames = 14000;
};

/// With `looped`, it runs frame by frame.
Processor canceller(bool looped = false) {
  const std::string yaml = fmt::format(R"(
inputs: [microphone, reference]
outputs: {{out: c}}
nodes:
  last:    {{type: delay, in: c}}
  nothing: {{type: gain, in: last, factor: 0}}
  looped:  {{type: add, in: [reference, nothing]}}
  c:       {{type: canceller, microphone: microphone, reference: {}}}
)",
                                       looped ? "looped" : "reference");
  return Processor(Description::from_text(yaml), {.rate = 8000});
}

}  // namespace

TEST_CASE("Any number of transforms at once agree with the definition, and are undone") {
  const std::size_t size = GENERATE(64, 96);
  const std::size_t count = GENERATE(1, 4, 6);
  const Signal x = noise(size * count);
  std::vector<float> samples(x.begin(), x.end());
  std::vector<dsp::Bins> bins(count, dsp::Bins(size));
  std::vector<dsp::Fft::Pair> pairs(count);
  for (std::size_t i = 0; i < count; ++i) pairs[i] = {&samples[i * size], &bins[i]};

  dsp::Fft fft(size);
  fft.forward(pairs);
  double worst = 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t k = 0; k < bins[i].size(); ++k) {
      std::complex<double> difference(bins[i].real()[k], bins[i].imag()[k]);
      const double step =
          -2 * std::numbers::pi * static_cast<double>(k) / static_cast<double>(size);
      for (std::size_t n = 0; n < size && k <= size / 2; ++n) {
        difference -= x[(i * size) + n] * std::polar(1.0, step * static_cast<double>(n));
      }
      worst = std::max(worst, std::abs(difference));
    }
  }
  CHECK(worst < 1e-5);
  std::ranges::fill(samples, 0);
  fft.inverse(pairs);
  CHECK(largest_difference({samples.begin(), samples.end()}, x) < 2e-6);
}

TEST_CASE(
    "The canceller gives the same bits in any blocks, in a loop, and on every instruction set") {
  const Scene scene = GENERATE(Scene(), Scene::sweep());
  const Signal whole = scene.cleaned_by(canceller());
  const auto last_energy = [](const Signal& x) {
    return std::inner_product(x.end() - 500, x.end(), x.end() - 500, 0.0);
  };
  CHECK(last_energy(whole) < last_energy(scene.microphone) / 10);
  for (const std::size_t block : {1, 37, 129})
    CHECK(identical(scene.cleaned_by(canceller(), block), whole));
  CHECK(identical(scene.cleaned_by(canceller(true)), whole));
  for_each_instruction_set([&] { CHECK(identical(scene.cleaned_by(canceller(), 1000), whole)); });
}

TEST_CASE("The canceller carries on from its saved state, wherever that was cut") {
  const Scene scene = GENERATE(Scene(), Scene::sweep());
  Signal cleaned(Scene::frames);
  std::string state = canceller().save();
  for (std::size_t n = 0; n < Scene::frames; n += 875) {
    Processor next = canceller();
    next.restore(state);
    scene.process(next, n, n + 875, cleaned);
    state = next.save();
  }
  CHECK(identical(cleaned, scene.cleaned_by(canceller())));
}

TEST_CASE("The canceller does not allocate while frames flow") {
  const Scene scene = GENERATE(Scene(), Scene::sweep());
  Signal cleaned(Scene::frames);
  Processor model = canceller();
  const std::size_t before = allocations();
  scene.process(model, 0, Scene::frames, cleaned);
  CHECK(allocations() == before);
}

TEST_CASE("The meter warns that it found no echo only if a weak hum is not removed either") {
  const bool is_removed = GENERATE(false, true);
  const Signal own = noise(8000);
  Signal hum = own;
  Signal microphone = own;
  for (std::size_t n = 0; n < own.size(); ++n) {
    hum[n] = 0.3 * std::sin(0.87 * static_cast<double>(n));
    microphone[n] += hum[n];
  }
  Processor model(Description::from_text(R"(
inputs: [reference, microphone, cleaned]
outputs: {out: cleaned}
nodes:
  meter: {type: echo_meter, reference: reference, microphone: microphone, cleaned: cleaned}
)"),
                  {.rate = 360});
  Signal result(own.size());
  const std::array<std::span<const double>, 3> in{hum, microphone, is_removed ? own : microphone};
  model.process(in, std::array{std::span(result)});
  Report report;
  model.graph().vertex("meter").node->report(report);
  CHECK(report.warnings.empty() == is_removed);
}

TEST_CASE("fdkf's prediction uses the present input, and not the present target") {
  const auto last_prediction = [](double input, double target) {
    Signal x = noise(8001);
    Signal y = x;
    x.back() = input;
    y.back() = target;
    Processor filter = processor("type: fdkf, target: target, order: 512");
    return run(filter, x, y).back();
  };
  CHECK(last_prediction(1, 1) == last_prediction(1, 9));
  CHECK(std::abs(last_prediction(2, 0) - 2) < 0.01);
}
