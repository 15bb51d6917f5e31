#include "framework/node/catalog.hpp"
#include "nodes/math/past.hpp"

namespace foreflow {
namespace {

class DelayLine final : public Phased<DelayLine> {
 public:
  void configure() override { in.options.phase = first.is_zero() ? Phase::first : Phase::second; }
  void prepare() override { past_ = Past(depth(), in.width()); }

  void predict(std::size_t n) {
    if (first == 0) past_.push(in[n]);
    const std::size_t width = in[n].size();
    for (std::size_t tap = 0; tap < taps; ++tap) {
      copy_frame(past_.at_age(depth() - taps + tap), &out[n][tap * width]);
    }
  }

  void learn(std::size_t n) {
    if (first > 0) past_.push(in[n]);
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] Demand demand() const override {
    return {2 + static_cast<double>(out.width), static_cast<double>(depth() * in.width())};
  }
  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, channel % in.width(), first + (channel / in.width())};
  }

 private:
  [[nodiscard]] std::size_t depth() const { return taps + std::max<std::size_t>(first, 1) - 1; }

  Input in{this, "in", "The signal.", {.phase = Phase::second}};
  Output out{this, "out", "x(n-first), x(n-first-1), ..., each with all its channels.",
             [this] { return taps * in.width(); }};
  // Taps may feed an expander, whose cost grows as a high power of their number.
  Length taps{this,
              "taps",
              "How many frames.",
              {.min = 1, .max = 1e12, .required = true, .meaning = {Meaning::Kind::size, 2}}};
  Length first{this,
               "first",
               "The age of the newest; 0 starts at x(n).",
               {.preset = "1", .min = 0, .max = 1e12}};
  Past past_;
};

const Registration<DelayLine> registration{"delay_line", "Arithmetic",
                                           "Lays the recent past of a signal side by side."};

}  // namespace
}  // namespace foreflow
