#include "framework/node/catalog.hpp"
#include "framework/simd/portable.hpp"
#include "framework/simd/random.hpp"
#include "nodes/cern/expander.hpp"

namespace foreflow {
namespace {

/// Rahimi and Recht, "Random Features for Large-Scale Kernel Machines", 2007.
class Fourier final : public Expander {
  [[nodiscard]] std::size_t terms(std::size_t inputs) const override {
    return 1 + inputs + (2 * waves);
  }
  [[nodiscard]] Demand demand() const override { return basis_demand(waves); }

  void prepare() override {
    Expander::prepare();
    const double radius =
        width.default_to(amplitude() * std::sqrt(static_cast<double>(in.width())));
    std::vector<double> frequencies = dsp::normal_numbers(waves * in.width(), 1 / radius, seed);
    for (std::size_t input = 0; input < in.width(); ++input) {
      const double share = dsp::portable::pow(decay, static_cast<double>(input));
      for (std::size_t i = input; i < frequencies.size(); i += in.width()) frequencies[i] *= share;
    }
    basis_ = dsp::Basis(frequencies, in.width());
  }

  void expand(std::span<const double> frames, double* term) override {
    for_each_frame(frames, [&](std::span<const double> x) {
      *term++ = 1;
      term = std::ranges::copy(x, term).out;
      basis_.waves(x, 1 / std::sqrt(static_cast<double>(waves)), term);
      term += 2 * waves;
    });
  }

  Count waves{this,
              "waves",
              "How many random directions; each gives a sine and a cosine.",
              {.preset = "50", .min = 1, .max = 1e9}};
  Number width{
      this,
      "width",
      "Of the Gaussian kernel that they approximate. By default, the usual length of the input.",
      {.min = 1e-60}};
  Number decay{this,
               "decay",
               "Each input matters this much less than the one before.",
               {.preset = "1", .max = 1, .positive = true}};
  Count seed{this, "seed", "Selects the directions.", {.preset = "1"}};
  dsp::Basis basis_;
};

const Registration<Fourier> registration{"fourier", "Expanders",
                                         "1, the inputs, and random Fourier features, with which a "
                                         "linear combiner acts as a kernel method."};

}  // namespace
}  // namespace foreflow
