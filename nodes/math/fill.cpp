#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class Fill final : public Phased<Fill> {
 public:
  void check() const override { require_same_width(with, in); }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      out[n][c] = is_missing(in[n][c]) ? with[n][c] : in[n][c];
    }
  }

  [[nodiscard]] bool channelwise() const override { return true; }

 private:
  Input in{this, "in", "A signal with gaps."};
  Input with{this, "with", "What to put in them, such as a prediction."};
  Output out{this, "out", "The signal without gaps.", in};
};

const Registration<Fill> registration{"fill", "Arithmetic", "Replaces missing values."};

}  // namespace
}  // namespace foreflow
