#include "framework/node/catalog.hpp"
#include "nodes/math/past.hpp"

namespace foreflow {
namespace {

class Fir final : public Phased<Fir> {
 public:
  void prepare() override { past_ = Past(weights->size(), in.width()); }

  void predict(std::size_t n) {
    past_.push(in[n]);
    filter<1>(past_.next() - out.width, out[n]);
  }

  void run(std::size_t frames) override {
    past_.push(in, frames, [this](std::size_t n, std::size_t count, const double* x) {
      vectorised([&] { filter<32>(x, {out[n].data(), count * out.width}); });
    });
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] bool channelwise() const override { return true; }
  [[nodiscard]] Demand demand() const override {
    const auto numbers = static_cast<double>(weights->size() * in.width());
    return {1 + (0.05 * numbers), Past::numbers(numbers)};
  }

 private:
  /// Takes `Together` samples at a time, so that their sums fill several vectors.
  template <std::size_t Together>
  void filter(const double* x, std::span<double> y) const {
    for (; y.size() >= Together; x += Together, y = y.subspan(Together)) {
      std::array<double, Together> sums{};
      const double* past = x + out.width;
      for (const double weight : *weights) {
        past -= out.width;
        for (std::size_t i = 0; i < Together; ++i) sums[i] += weight * past[i];
      }
      std::ranges::copy(sums, y.begin());
    }
    if constexpr (Together > 1) filter<1>(x, y);
  }

  Input in{this, "in", "The signal."};
  Output out{this, "out", "The filtered signal.", in};
  Numbers weights{this, "weights", "For x(n), x(n-1), ...", {.required = true}};
  Past past_;
};

const Registration<Fir> registration{"fir", "Arithmetic",
                                     "A fixed filter, such as a simulated echo path."};

}  // namespace
}  // namespace foreflow
