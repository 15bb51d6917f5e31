#include "framework/node/catalog.hpp"
#include "nodes/math/past.hpp"

namespace foreflow {
namespace {

class Fir final : public Phased<Fir> {
 public:
  void prepare() override { past_ = Past(weights->size(), in.width()); }

  void predict(std::size_t n) {
    past_.push(in[n]);
    for (std::size_t c = 0; c < out.width; ++c) {
      double sum = 0;
      for (std::size_t age = 0; age < weights->size(); ++age) {
        sum += (*weights)[age] * past_.at_age(age)[c];
      }
      out[n][c] = sum;
    }
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] bool channelwise() const override { return true; }
  [[nodiscard]] Demand demand() const override {
    const auto numbers = static_cast<double>(weights->size() * in.width());
    return {2 + numbers, numbers};
  }

 private:
  Input in{this, "in", "The signal."};
  Output out{this, "out", "The filtered signal.", in};
  Numbers weights{this, "weights", "For x(n), x(n-1), ...", {.required = true}};
  Past past_;
};

const Registration<Fir> registration{"fir", "Arithmetic",
                                     "A fixed filter, such as a simulated echo path."};

}  // namespace
}  // namespace foreflow
