#include <foreflow.hpp>

namespace {

using namespace foreflow;

/// Predicts that the next sample is the average of the recent ones.
class Smoother final : public Phased<Smoother> {
 public:
  void prepare() override { averages_.assign(in.width(), 0); }

  void predict(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) out[n][c] = averages_[c];
  }

  void learn(std::size_t n) {
    for (std::size_t c = 0; c < out.width; ++c) {
      if (!is_missing(in[n][c])) averages_[c] += rate * (in[n][c] - averages_[c]);
    }
  }

  void state(Archive& archive) override { archive("averages", averages_); }

 private:
  Input in{this, "in", "The signal to predict.", {.phase = Phase::second}};
  Output out{this, "out", "The prediction.", in};
  Number rate{
      this, "rate", "How fast it follows.", {.preset = "0.5", .min = 0, .max = 1, .live = true}};
  std::vector<double> averages_;
};

const Registration<Smoother> registration{"smoother", "Predictors", "Exponential smoothing."};

}  // namespace
