#include <algorithm>
#include <array>
#include <bit>

#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

// The base-2 logarithm and its inverse: exact at powers of two, straight between them, and the same
// on every machine.
double rough_log(double x) {
  return (static_cast<double>(std::bit_cast<std::int64_t>(x + 1e-60)) * 0x1p-52) - 1023;
}

double rough_exp(double x) {
  return std::bit_cast<double>(static_cast<std::int64_t>((x + 1023) * 0x1p52));
}

/// The log of the scale is a weighted sum of the logs of the error's recent levels and of the hint,
/// much as in Nelson's exponential GARCH (1991). The weights climb the likelihood of a Student t.
class ErrorScale final : public Phased<ErrorScale> {
 public:
  void check() const override {
    require_one_channel(in);
    if (hint.wired()) require_one_channel(hint);
  }
  [[nodiscard]] Demand demand() const override { return {30}; }

  void prepare() override {
    levels_ = {};
    weights_ = {0.4, hint.wired() ? 0 : 0.3, 0, 0, 0, 1};
    hint_offset_ = age_ = 0;
  }

  void predict(std::size_t n) {
    const double base = rough_log(levels_[0]);
    const auto feature = [base](double log) { return std::clamp(log - base, -reach, reach); };
    for (std::size_t i = 1; i < levels_.size(); ++i) features_[i] = feature(rough_log(levels_[i]));
    const double hinted = hint.wired() ? admit(hint[n][0]) : missing;
    features_.back() = hinted > 0 ? feature(rough_log(hinted) - hint_offset_) : 0;
    double sum = base + weights_[0];
    for (std::size_t i = 1; i < features_.size(); ++i) sum += weights_[i] * features_[i];
    out[n][0] = scale_ = rough_exp(sum > -400 ? std::min(sum, 400.0) : -400);
  }

  void learn(std::size_t n) {
    const double size = std::abs(admit(in[n][0]));
    if (is_missing(size)) return;
    ++age_;
    for (std::size_t i = 0; i < levels_.size(); ++i) {
      levels_[i] += (size - levels_[i]) * std::max(1 / memories[i], 1 / age_);
    }
    if (size == 0 || freeze) return;
    const double ratio = std::min(size / scale_, 1e6);
    const double slope = ((degrees + 1) * ratio * ratio / (degrees - 2 + (ratio * ratio))) - 1;
    double energy = 1;
    for (const double feature : features_) energy += feature * feature;
    const double step = (least_step + (haste / (age_ + (50 * haste)))) * slope / energy;
    weights_[0] = std::clamp(weights_[0] + step, -reach, reach);
    for (std::size_t i = 1; i < features_.size(); ++i) weights_[i] += step * features_[i];
    hint_offset_ += features_.back() * std::max(1 / memories.back(), 1 / age_);
  }

  void state(Archive& archive) override {
    archive("levels", levels_);
    archive("weights", weights_);
    archive("hint_offset", hint_offset_);
    archive("age", age_);
  }

 private:
  // These were searched on the training speech and the music, and none is critical.
  static constexpr std::array<double, 5> memories{32, 10, 3, 128, 1024};  ///< the base first
  static constexpr double reach = 4;  ///< of a feature, in octaves
  static constexpr double degrees = 12;
  static constexpr double least_step = 0.003;
  static constexpr double haste = 10;

  Input in{this, "in", "A prediction's error; one channel.", {.phase = Phase::second}};
  Input hint{this,
             "hint",
             "Another estimate of this frame's scale, which may be off by a steady factor.",
             {.optional = true}};
  Output out{this, "out", "The standard deviation that this frame's error is expected to have.", 1};
  Flag freeze{this,
              "freeze",
              "Stop learning.",
              {.preset = "false", .live = true, .meaning = meanings::freeze}};

  std::array<double, memories.size()> levels_{};  ///< mean sizes of the error
  /// Logs over the base: of the other levels, and last of the hint. The first weight is a bias.
  std::array<double, memories.size() + 1> features_{};
  std::array<double, memories.size() + 1> weights_{};
  double hint_offset_ = 0;
  double age_ = 0;
  double scale_ = 0;
};

const Registration<ErrorScale> registration{
    "error_scale", "Coding",
    "Learns how large a prediction's next error will be, from the errors so far."};

}  // namespace
}  // namespace foreflow
