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
    sines_.resize(in.width());
    cosines_.resize(in.width());
  }

  void expand(std::span<const double> x, double* term) override {
    *term++ = 1;
    term = std::ranges::copy(x, term).out;
    dsp::sines_and_cosines(x, sines_.data(), cosines_.data());
    for (std::size_t i = 0; i < x.size(); ++i) {
      const double sine = sines_[i];
      const double cosine = cosines_[i];
      term[0] = sine;
      term[1] = cosine;
      for (std::size_t k = 2; k < 6; k += 2) {
        term[k] = (term[k - 2] * cosine) + (term[k - 1] * sine);
        term[k + 1] = (term[k - 1] * cosine) - (term[k - 2] * sine);
      }
      term += 6;
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = 0; j < x.size(); ++j) {
        if (j == i) continue;
        *term++ = x[i] * sines_[j];
        *term++ = x[i] * cosines_[j];
      }
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = i + 1; j < x.size(); ++j) *term++ = x[i] * x[j];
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
