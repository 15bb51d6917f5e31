#if defined(FOREFLOW_SIMD_FLOATS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_FLOATS_INL_H
#undef FOREFLOW_SIMD_FLOATS_INL_H
#else
#define FOREFLOW_SIMD_FLOATS_INL_H
#endif

#include <hwy/highway.h>

#include <array>
#include <bit>
#include <cmath>

#include "framework/simd/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// A SIMD vector of single precision. As with `Pack`, each operation gives the same bits on every
/// instruction set. Arrays of floats are padded to a multiple of 16.
struct Floats {
  using Tag = hn::ScalableTag<float>;
  static constexpr std::size_t lanes = hn::MaxLanes(Tag());

  Floats() : raw(hn::Zero(Tag())) {}
  // NOLINTBEGIN(google-explicit-constructor)
  Floats(float number) : raw(hn::Set(Tag(), number)) {}
  Floats(hn::Vec<Tag> vector) : raw(vector) {}
  // NOLINTEND(google-explicit-constructor)

  hn::Vec<Tag> raw;
};

// clang-format off
HWY_INLINE Floats load(const float* from) { return hn::LoadU(Floats::Tag(), from); }
HWY_INLINE void store(float* to, Floats a) { hn::StoreU(a.raw, Floats::Tag(), to); }
HWY_INLINE Floats operator+(Floats a, Floats b) { return hn::Add(a.raw, b.raw); }
HWY_INLINE Floats operator-(Floats a, Floats b) { return hn::Sub(a.raw, b.raw); }
HWY_INLINE Floats operator*(Floats a, Floats b) { return hn::Mul(a.raw, b.raw); }
HWY_INLINE Floats operator/(Floats a, Floats b) { return hn::Div(a.raw, b.raw); }
HWY_INLINE Floats abs(Floats a) { return hn::Abs(a.raw); }
/// `a` must not be NaN.
HWY_INLINE Floats clip(Floats a, Floats limit) { return hn::Max(hn::Min(a.raw, limit.raw), hn::Neg(limit.raw)); }
// clang-format on

HWY_INLINE Floats mul_add(Floats a, Floats b, Floats c) {
#if HWY_TARGET == HWY_SCALAR
  const float x = hn::GetLane(a.raw);
  const float y = hn::GetLane(b.raw);
  const float z = hn::GetLane(c.raw);
  // The product is exact as a double. Rounding twice goes wrong only from half way between floats.
  const double sum = (static_cast<double>(x) * y) + z;
  const bool half_way = (std::bit_cast<std::uint64_t>(sum) & 0x1FFFFFFF) == 0x10000000;
  return HWY_UNLIKELY(half_way) ? std::fma(x, y, z) : static_cast<float>(sum);
#else
  return hn::MulAdd(a.raw, b.raw, c.raw);
#endif
}

/// The sum of a[i] b[i], as 16 running sums that are then added in pairs. The padding is read, and
/// must be finite.
HWY_INLINE float dot(const float* a, const float* b, std::size_t size) {
  std::array<float, 16> sums;  // NOLINT(*-member-init)
  for (std::size_t lane = 0; lane < sums.size(); lane += Floats::lanes) {
    Floats sum;
    for (std::size_t i = lane; i < size; i += sums.size()) {
      const Floats wanted =
          hn::IfThenElseZero(hn::FirstN(Floats::Tag(), size - i), load(a + i).raw);
      sum = mul_add(wanted, load(b + i), sum);
    }
    store(&sums[lane], sum);
  }
  FOREFLOW_UNROLL for (std::size_t half = sums.size() / 2; half > 0; half /= 2) {
    FOREFLOW_UNROLL for (std::size_t i = 0; i < half; ++i) sums[i] += sums[i + half];
  }
  return sums[0];
}

/// out = start + left * right. Each element is summed in the order of `depth`, so it does not
/// depend on how many rows are computed at once.
struct FloatProduct {
  struct Rows {
    const float* data;
    std::size_t pitch;  ///< 0 repeats one row
  };

  float* out;
  std::size_t out_pitch;
  Rows start;  ///< null for zeros
  Rows left;
  Rows right;
  std::size_t depth;
  std::size_t columns;
  std::size_t left_step = 1;  ///< along a row; with a pitch of 1, that reads a matrix transposed

  HWY_NOINLINE HWY_FLATTEN void compute(std::size_t rows) const {
    constexpr std::size_t tall = 4;
    std::size_t row = 0;
    for (; row + tall <= rows; row += tall) strip<tall, (Floats::lanes == 16 ? 6 : 3)>(row, 0);
    for (; row < rows; ++row) strip<1, 12>(row, 0);
  }

  HWY_INLINE void compute_row() const { strip<1, 12>(0, 0); }

 private:
  template <std::size_t Height, std::size_t Width>
  HWY_INLINE void strip(std::size_t row, std::size_t column) const {
    for (; column + (Width * Floats::lanes) <= columns; column += Width * Floats::lanes) {
      tile<Height, Width>(row, column);
    }
    if constexpr (Width > 1) strip<Height, (Width > 3 ? Width - 3 : Width - 1)>(row, column);
  }

  template <std::size_t Height, std::size_t Width>
  HWY_INLINE void tile(std::size_t row, std::size_t column) const {
    std::array<std::array<Floats, Width>, Height> sums;
    const auto for_each = [&](auto visit) FOREFLOW_INLINED {
      _Pragma("GCC unroll 4") for (std::size_t r = 0; r < Height; ++r) {
        _Pragma("GCC unroll 12") for (std::size_t c = 0; c < Width; ++c) {
          visit(sums[r][c], row + r, column + (c * Floats::lanes));
        }
      }
    };
    if (start.data) {
      for_each([&](Floats& sum, std::size_t r, std::size_t c)
                   FOREFLOW_INLINED { sum = load(start.data + (r * start.pitch) + c); });
    }
    for (std::size_t k = 0; k < depth; ++k) {
      for_each([&](Floats& sum, std::size_t r, std::size_t c) FOREFLOW_INLINED {
        sum = mul_add(left.data[(r * left.pitch) + (k * left_step)],
                      load(right.data + (k * right.pitch) + c), sum);
      });
    }
    for_each([to = out, pitch = out_pitch](Floats& sum, std::size_t r, std::size_t c)
                 FOREFLOW_INLINED { store(to + (r * pitch) + c, sum); });
  }
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
