#include <algorithm>
#include <array>

#include "framework/node/catalog.hpp"
#include "framework/node/elementwise.hpp"

namespace foreflow {
namespace {

/// The left matrix profile (Yeh and others, "Matrix Profile I", 2016), with absolute differences
/// and no normalisation, updated along its diagonals.
class Novelty final : public Phased<Novelty> {
 public:
  void check() const override { require_one_channel(in); }
  [[nodiscard]] Demand demand() const override {
    return {0.3 * static_cast<double>(memory), 4 * static_cast<double>(memory + window)};
  }

  void prepare() override {
    distances_.assign((memory + lanes - 1) / lanes * lanes, 0);
    past_.assign(2 * length(), 0);
    newest_ = seen_ = 0;
  }

  void predict(std::size_t n) {
    out[n][0] = missing;
    if (is_missing(in[n][0])) return;
    if (seen_ == 0) std::ranges::fill(past_, in[n][0]);
    newest_ = newest_ == 0 ? length() - 1 : newest_ - 1;
    past_[newest_] = past_[newest_ + length()] = in[n][0];
    seen_ = std::min(seen_ + 1, length());
    vectorised([&, k = *window, count = distances_.size(), past = &past_[newest_],
                distances = distances_.data()] {
      if (newest_ == 0) {  // Rounding errors would otherwise pile up.
        std::fill_n(distances, count, 0);
        for (std::size_t age = 0; age < k; ++age) {
          for (std::size_t i = 0; i < count; ++i)
            distances[i] += std::abs(past[age] - past[age + k + i]);
        }
      } else {
        const double entering = past[0];
        const double leaving = past[k];
        for (std::size_t i = 0; i < count; ++i)
          distances[i] += std::abs(entering - past[k + i]) - std::abs(leaving - past[(2 * k) + i]);
      }
      if (seen_ > (2 * k) + least_windows)
        out[n][0] = std::max(0.0, nearest(seen_ + 1 - (2 * k))) / static_cast<double>(k);
    });
  }

  void state(Archive& archive) override {
    archive("past", past_);
    archive("distances", distances_);
    archive.counter("newest", newest_, length());
    archive.counter("seen", seen_, length() + 1);
  }

 private:
  static constexpr std::size_t lanes = 32;
  static constexpr std::size_t least_windows = 20;

  [[nodiscard]] std::size_t length() const { return distances_.size() + (2 * window); }

  [[nodiscard]] double nearest(std::size_t known) const {
    const std::size_t count = std::min(known, distances_.size());
    std::array<double, lanes> least{};
    least.fill(HUGE_VAL);
    std::size_t i = 0;
    for (; i + lanes <= count; i += lanes) {
      for (std::size_t j = 0; j < lanes; ++j)
        least[j] = distances_[i + j] < least[j] ? distances_[i + j] : least[j];
    }
    for (; i < count; ++i) least[0] = std::min(least[0], distances_[i]);
    return std::ranges::min(least);
  }

  Input in{this, "in", "A series; one channel. Missing values are passed over."};
  Output out{this, "out", "The mean absolute difference; missing at first.", 1};
  Length window{
      this, "window", "How many frames are compared.", {.preset = "8", .min = 1, .max = 1e5}};
  Length memory{
      this, "memory", "How far back it looks.", {.preset = "2048", .min = 64, .max = 1e7}};

  std::vector<double> distances_;  ///< to the window that ended `window + i` frames ago
  std::vector<double> past_;       ///< a ring, held twice so that it can be read straight through
  std::size_t newest_ = 0;
  std::size_t seen_ = 0;
};

const Registration<Novelty> registration{
    "novelty", "Detection",
    "Measures how unlike the last few frames are to the most similar earlier stretch."};

}  // namespace
}  // namespace foreflow
