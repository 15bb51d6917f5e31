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
    lay_out(n, 1, past_.next() - (first == 0 ? in[n].size() : 0));
  }

  void learn(std::size_t n) {
    if (first > 0) past_.push(in[n]);
  }

  void run(std::size_t frames) override {
    past_.push(in, frames, [this](std::size_t n, std::size_t count, const double* x) {
      vectorised([&] { lay_out(n, count, x); });
    });
  }

  void state(Archive& archive) override { past_.state(archive); }
  [[nodiscard]] Demand demand() const override {
    return {1 + (0.2 * static_cast<double>(out.width)),
            Past::numbers(static_cast<double>(depth() * in.width()))};
  }
  [[nodiscard]] std::optional<Copy> copy_of(std::size_t channel) const override {
    return Copy{&in, channel % in.width(), first + (channel / in.width())};
  }

 private:
  [[nodiscard]] std::size_t depth() const { return taps + std::max<std::size_t>(first, 1) - 1; }

  /// `count` frames from n on. `x` is the place of x(n) in the past.
  void lay_out(std::size_t n, std::size_t count, const double* x) {
    const std::size_t width = in[n].size();
    const std::size_t size = out.width;
    const double* __restrict newest = x - (first * width);
    double* __restrict to = out[n].data();
    if (width == 1) return reverse<8>(newest, to, size, count);
    for (; count > 0; --count, newest += width, to += size) {
      for (std::size_t i = 0; i < size; i += width) {
        for (std::size_t c = 0; c < width; ++c) to[i + c] = (newest - i)[c];
      }
    }
  }

  /// For one channel. Taps go `Together` at a time, as one vector, and the last group may overlap
  /// the one before it.
  template <std::size_t Together>
  static void reverse(const double* __restrict newest, double* __restrict to, std::size_t size,
                      std::size_t count) {
    if constexpr (Together > 1) {
      if (size < Together) return reverse<Together / 2>(newest, to, size, count);
    }
    const auto group = [&](std::size_t first_tap) {
#pragma GCC unroll 1
      for (std::size_t k = 0; k < Together; ++k) to[first_tap + k] = *(newest - first_tap - k);
    };
    for (; count > 0; --count, ++newest, to += size) {
      for (std::size_t i = 0; i < size - Together; i += Together) group(i);
      group(size - Together);
    }
  }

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
