#include "framework/node/catalog.hpp"
#include "framework/simd/random.hpp"
#include "nodes/cern/expander.hpp"

namespace foreflow {
namespace {

class Rbf final : public Expander {
  [[nodiscard]] std::size_t count() const {
    if (!centres.is_list()) return centres.counts().front();
    return centres->size() / std::max<std::size_t>(centres.columns(), 1);
  }

  [[nodiscard]] std::size_t terms(std::size_t /*inputs*/) const override { return 1 + count(); }

  void check() const override {
    if (!centres.is_list() || centres->size() == count() * in.width()) return;
    refuse(centres.where(), "'in' has width {0}, so each centre needs a list of {0} numbers",
           in.width());
  }

  [[nodiscard]] Demand demand() const override { return basis_demand(count()); }

  void prepare() override {
    Expander::prepare();
    const double radius =
        width.default_to(amplitude() * std::sqrt(2 * static_cast<double>(in.width())));
    const std::vector<double> places =
        centres.is_list() ? *centres : dsp::normal_numbers(count() * in.width(), amplitude(), seed);
    basis_ = dsp::Basis(places, in.width());
    falloff_ = 1 / (2 * radius * radius);
  }

  void expand(std::span<const double> frames, double* term) override {
    for_each_frame(frames, [&](std::span<const double> x) {
      term[0] = 1;
      basis_.gaussians(x, falloff_, term + 1);
      term += out.width;
    });
  }

  Numbers centres{
      this,
      "centres",
      "A list of points, or how many to draw at random. With scaling, in the scaled units.",
      {.preset = "19"}};
  Number width{
      this,
      "width",
      "The standard deviation of each Gaussian. By default, the usual distance between two inputs.",
      {.min = 1e-60}};
  Count seed{this, "seed", "Selects the random centres.", {.preset = "1"}};
  dsp::Basis basis_;
  double falloff_ = 0;
};

const Registration<Rbf> registration{"rbf", "Expanders", "1, and Gaussian radial basis functions."};

}  // namespace
}  // namespace foreflow
