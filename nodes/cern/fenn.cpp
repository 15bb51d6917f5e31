#include "framework/node/catalog.hpp"
#include "framework/simd/elementary.hpp"
#include "nodes/cern/expander.hpp"

namespace foreflow {
namespace {

/// The CERN paper names this expansion but does not list its terms; these give its count.
class Fenn final : public Expander {
  [[nodiscard]] std::size_t terms(std::size_t inputs) const override {
    return 1 + (7 * inputs) + (5 * inputs * (inputs - 1) / 2);
  }

  void prepare() override {
    Expander::prepare();
    sines_.resize(batch_size());
    cosines_.resize(batch_size());
  }

  void expand(std::span<const double> frames, double* term) override {
    dsp::sines_and_cosines(frames, sines_.data(), cosines_.data());
    for_each_frame(frames, [&](std::span<const double> x) {
      const auto place = x.data() - frames.data();
      write_terms(x, &sines_[place], &cosines_[place], term);
      term += out.width;
    });
  }

  static void write_terms(std::span<const double> x, const double* sines, const double* cosines,
                          double* term) {
    *term++ = 1;
    double* harmonics = term + x.size();
    double* products = harmonics + (6 * x.size());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double input = *term++ = x[i];
      const double sine = sines[i];
      const double cosine = cosines[i];
      std::pair wave{sine, cosine};
#pragma GCC unroll 3
      for (int k = 1; k <= 3; ++k) {
        *harmonics++ = wave.first;
        *harmonics++ = wave.second;
        wave = {(wave.first * cosine) + (wave.second * sine),
                (wave.second * cosine) - (wave.first * sine)};
      }
      for (std::size_t j = 0; j < x.size(); ++j) {
        if (j == i) continue;
        *products++ = input * sines[j];
        *products++ = input * cosines[j];
      }
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = i + 1; j < x.size(); ++j) *products++ = x[i] * x[j];
    }
  }

  std::vector<double> sines_;
  std::vector<double> cosines_;
};

const Registration<Fenn> registration{
    "fenn", "Expanders",
    "The terms of a functionally expanded neural network: 1; each x; sin kx and cos kx for k up to "
    "3; x sin y and x cos y; x y. Two inputs give 20."};

}  // namespace
}  // namespace foreflow
