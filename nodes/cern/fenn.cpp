#include "framework/node/catalog.hpp"
#include "nodes/cern/expander.hpp"

namespace foreflow {
namespace {

class Fenn final : public Expander {
  [[nodiscard]] std::size_t terms(std::size_t inputs) const override {
    return 1 + (7 * inputs) + (5 * inputs * (inputs - 1) / 2);
  }

  void expand(std::span<const double> x, double* term) override {
    *term++ = 1;
    term = std::ranges::copy(x, term).out;
    const double* waves = term;
    for (const double value : x) {
      const double sine = std::sin(value);
      const double cosine = std::cos(value);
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
        *term++ = x[i] * waves[6 * j];
        *term++ = x[i] * waves[(6 * j) + 1];
      }
    }
    for (std::size_t i = 0; i < x.size(); ++i) {
      for (std::size_t j = i + 1; j < x.size(); ++j) *term++ = x[i] * x[j];
    }
  }
};

const Registration<Fenn> registration{
    "fenn", "Expanders",
    "The terms of a functionally expanded neural network: 1; each x; sin kx and cos kx for k up to "
    "3; x sin y and x cos y; x y. Two inputs give 20."};

}  // namespace
}  // namespace foreflow
