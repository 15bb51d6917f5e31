#include <algorithm>
#include <numbers>

#include "framework/io/raw_format.hpp"
#include "framework/node/catalog.hpp"
#include "framework/simd/elementary.hpp"
#include "framework/simd/random.hpp"

namespace foreflow {
namespace {

class Signal final : public Source {
 public:
  void prepare() override {
    noise_ = dsp::GaussianNoise(seed);
    cycles_per_frame_ = context.rate > 0 ? frequency / context.rate : frequency;
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const std::size_t count =
        std::min(samples.size() / channels, expected_frames().value_or(SIZE_MAX) - frame_);
    samples = samples.first(count * channels);
    if (shape.as<Shape>() == Shape::constant) {
      std::ranges::fill(samples, offset + amplitude);
    } else {
      for (std::size_t i = 0; i < samples.size(); ++i) samples[i] = value(frame_ + (i / channels));
      if (shape.as<Shape>() == Shape::sine)
        dsp::sines_and_cosines(samples, samples.data(), nullptr);
      for (double& sample : samples) sample = offset + (amplitude * sample);
    }
    frame_ += count;
    return count;
  }

  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] double usual_rate() const override { return 16000; }
  [[nodiscard]] Supply supply() const override {
    return frames.given() ? Supply::stored : Supply::endless;
  }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const override {
    return frames.given() ? std::optional(*frames) : std::nullopt;
  }
  [[nodiscard]] Demand demand() const override {
    return {(shape.as<Shape>() == Shape::constant ? 0.2 : 8) * static_cast<double>(channels)};
  }

 private:
  enum class Shape : std::uint8_t { sine, constant, noise, square, ramp, impulse };

  /// For a sine, its angle.
  double value(std::size_t frame) {
    const double cycles = static_cast<double>(frame) * cycles_per_frame_;
    switch (shape.as<Shape>()) {
      case Shape::sine:
        return 2 * std::numbers::pi * (cycles - std::floor(cycles));
      case Shape::noise:
        return noise_();
      case Shape::square:
        return cycles - std::floor(cycles) < 0.5 ? 1 : -1;
      case Shape::ramp:
        return static_cast<double>(frame);
      default:
        return frame == 0 ? 1 : 0;
    }
  }

  Output out{this, "out", "The signal.", [this] { return *channels; }};
  Choice shape{this,
               "shape",
               "`noise` is white and Gaussian; `ramp` rises by `amplitude` each frame.",
               {"sine", "constant", "noise", "square", "ramp", "impulse"}};
  Length frames{this, "frames", "How long it lasts. By default it has no end."};
  Number rate{
      this, "rate",
      "Frames per second. By default that of the other sources, or 16000 if there are none.",
      io::rate_rules};
  Number amplitude{this,
                   "amplitude",
                   "The peak, or for noise the standard deviation.",
                   {.preset = "1", .min = -1e30, .max = 1e30}};
  Number offset{
      this, "offset", "Added to every sample.", {.preset = "0", .min = -1e30, .max = 1e30}};
  Number frequency{this,
                   "frequency",
                   "In Hz, or in cycles per frame in a graph with no rate.",
                   {.preset = "440", .min = 0, .max = 1e9}};
  Count channels{this, "channels", "Noise is independent in each.", io::channel_rules};
  Count seed{this, "seed", "Selects the noise.", {.preset = "1"}};
  std::size_t frame_ = 0;
  double cycles_per_frame_ = 0;
  dsp::GaussianNoise noise_;
};

const Registration<Signal> registration{"signal", "Sources", "Makes a test signal."};

}  // namespace
}  // namespace foreflow
