#pragma once

#include "framework/base/instruction_set.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

#ifdef __x86_64__
namespace detail {
template <class Loop>
[[gnu::target("avx512f"), gnu::flatten]] void with_avx512(Loop loop) {
  loop();
}
template <class Loop>
[[gnu::target("avx2"), gnu::flatten]] void with_avx2(Loop loop) {
  loop();
}
}  // namespace detail
#endif

/// Runs a plain loop as compiled for the widest vectors that this processor has.
template <class Loop>
void vectorised(Loop loop) {
#ifdef __x86_64__
  if (instruction_set == InstructionSet::avx512) return detail::with_avx512(loop);
  if (instruction_set == InstructionSet::avx2) return detail::with_avx2(loop);
#endif
  loop();
}

std::size_t count_missing(std::span<const double> samples);

/// A node without memory. `Derived::function()` returns what it does to one sample.
template <class Derived>
class Elementwise : public Phased<Derived> {
 public:
  void predict(std::size_t n) { apply(operation(), in[n].data(), out[n].data(), out.width); }

  void run(std::size_t frames) final {
    vectorised([f = operation(), from = in[0].data(), to = out.data, count = frames * out.width] {
      apply(f, from, to, count);
    });
  }

  [[nodiscard]] Demand demand() const override { return {0.1 * static_cast<double>(out.width)}; }
  [[nodiscard]] bool channelwise() const final { return true; }

  Input in{this, "in", "The signal."};
  Output out{this, "out", "The result, as wide as `in`.", in};

 private:
  [[nodiscard]] auto operation() const { return static_cast<const Derived*>(this)->function(); }

  template <class Function>
  static void apply(Function f, const double* __restrict from, double* __restrict to,
                    std::size_t count) {
    if (count == 1) {
      *to = f(*from);
      return;
    }
    for (std::size_t i = 0; i < count; ++i) to[i] = f(from[i]);
  }
};

}  // namespace foreflow
