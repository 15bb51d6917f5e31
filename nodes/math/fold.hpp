#pragma once

#include <algorithm>
#include <functional>

#include "framework/node/elementwise.hpp"

namespace foreflow {

/// Combines a list of streams with one operation, from left to right.
template <class Operation>
class Fold final : public Phased<Fold<Operation>> {
 public:
  void check() const override {
    for (const Input::Part& part : in.parts) {
      if (part.width == out.width) continue;
      refuse(in.where,
             "'in' lists streams of widths {} and {}; make them equal, for example with 'select'",
             part.width, out.width);
    }
  }

  void predict(std::size_t n) {
    const std::span<const Input::Part> parts = in.parts;
    if (out.width == 1 && parts.size() == 2) {  // the usual node of a feedback loop
      out.data[n] = Operation()(parts[0].data[n], parts[1].data[n]);
      return;
    }
    for (std::size_t i = n * out.width; i < (n + 1) * out.width; ++i) {
      double result = parts.front().data[i];
      for (const Input::Part& part : parts.subspan(1)) result = Operation()(result, part.data[i]);
      out.data[i] = result;
    }
  }

  void run(std::size_t frames) override {
    const std::size_t count = frames * out.width;
    const double* left = in.data();
    if (in.parts.size() == 1) std::copy_n(left, count, out.data);
    for (const Input::Part& part : std::span(in.parts).subspan(1)) {
      vectorised([=, right = part.data, to = out.data] {
        std::transform(left, left + count, right, to, Operation());
      });
      left = out.data;
    }
  }

  [[nodiscard]] Demand demand() const override { return {0.1 * static_cast<double>(in.width())}; }
  [[nodiscard]] bool channelwise() const override { return true; }

 private:
  Input in{this, "in", "A list of streams of equal width.", {.apart = true}};
  Output out{this, "out", "The result.",
             [this] { return std::ranges::max(in.parts, {}, &Input::Part::width).width; }};
};

}  // namespace foreflow
