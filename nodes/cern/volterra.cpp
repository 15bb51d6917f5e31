#include "framework/node/catalog.hpp"
#include "nodes/cern/expander.hpp"

namespace foreflow {
namespace {

class Volterra final : public Expander {
  [[nodiscard]] std::size_t terms(std::size_t inputs) const override {
    std::size_t count = 1;  // inputs + degree choose degree, or anything that is past the limit
    for (std::size_t d = 1; d <= degree && count <= limits::stream_width; ++d) {
      count = count * (inputs + d) / d;
    }
    return count;
  }

  void prepare() override {
    Expander::prepare();
    products_ = {{0, 0}};
    // Each term is an earlier one times an input no lower than its last, so none comes twice.
    for (std::size_t earlier = 0; products_.size() < out.width; ++earlier) {
      for (std::size_t i = products_[earlier].input; i < in.width(); ++i) {
        products_.push_back({earlier, i});
      }
    }
  }

  /// Term by term, because frames do not wait for each other.
  void expand(std::span<const double> frames, double* term) override {
    for (std::size_t n = 0; n * in[0].size() < frames.size(); ++n) term[n * out.width] = 1;
    for (std::size_t k = 1; k < products_.size(); ++k) {
      double* row = term;
      for_each_frame(frames, [&, product = products_[k]](std::span<const double> x) {
        row[k] = row[product.term] * x[product.input];
        row += out.width;
      });
    }
  }

  struct Product {
    std::size_t term;
    std::size_t input;
  };

  Count degree{
      this, "degree", "The most factors in a product.", {.preset = "2", .min = 1, .max = 32}};
  std::vector<Product> products_;
};

const Registration<Volterra> registration{"volterra", "Expanders",
                                          "1, and every product of the inputs up to a degree."};

}  // namespace
}  // namespace foreflow
