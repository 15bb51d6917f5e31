#if defined(FOREFLOW_SIMD_ARRAY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_ARRAY_INL_H
#undef FOREFLOW_SIMD_ARRAY_INL_H
#else
#define FOREFLOW_SIMD_ARRAY_INL_H
#endif

#include <type_traits>

#include "framework/base/aligned.hpp"
#include "framework/base/archive.hpp"
#include "framework/simd/pack-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

// An array of `Real` is worked on one `Pack` at a time. That is several elements of an array of
// doubles, or a single element of an array of packs, so one loop serves both.

template <class Real>
inline constexpr bool is_mono = std::is_same_v<Real, double>;

/// Elements per pack.
template <class Real>
inline constexpr std::size_t stride = is_mono<Real> ? Pack::lanes : 1;

/// The elements of the widest vector. Sums are defined in terms of it on every machine.
inline constexpr std::size_t octet = 8;

/// Arrays are padded with zeros to a multiple of this.
template <class Real>
inline constexpr std::size_t granule = is_mono<Real> ? octet : 1;

template <class Real>
constexpr std::size_t padded(std::size_t size) {
  return round_up(size, granule<Real>);
}

template <class Real>
using Array = AlignedVector<Real>;

template <class Real, std::size_t Fixed>
struct alignas(cache_line) InlineArray : std::array<Real, Fixed> {
  explicit InlineArray(std::size_t /*size*/) : std::array<Real, Fixed>{} {}
};

/// An array that lies inside its owner if its size is known, which lets the compiler see that
/// stores to it touch nothing else.
template <class Real, std::size_t Fixed>
using Buffer = std::conditional_t<Fixed == 0, SecludedVector<Real>, InlineArray<Real, Fixed>>;

template <std::size_t Value>
using Constant = std::integral_constant<std::size_t, Value>;

/// A size that is known when compiling, unless `Fixed` is 0.
template <std::size_t Fixed>
struct Size {
  constexpr operator std::size_t() const {  // NOLINT(google-explicit-constructor)
    return Fixed != 0 ? Fixed : value;
  }
  std::size_t value;
};

// clang-format off
HWY_INLINE Pack load(const double* from) { return hn::LoadU(Pack::Tag(), from); }
HWY_INLINE Pack load(const Pack* from) { return *from; }
HWY_INLINE void store(double* to, Pack pack) { hn::StoreU(pack.raw, Pack::Tag(), to); }
HWY_INLINE void store(Pack* to, Pack pack) { *to = pack; }
// clang-format on

template <class Real>
HWY_INLINE Real first_element(Pack pack) {
  if constexpr (is_mono<Real>) {
    return hn::GetLane(pack.raw);
  } else {
    return pack;
  }
}

/// The place in its array of each element of the pack that starts at `first`.
template <class Real>
HWY_INLINE Pack places(std::size_t first) {
  static constexpr std::array<double, 8> counting{0, 1, 2, 3, 4, 5, 6, 7};
  const Pack start = static_cast<double>(static_cast<std::ptrdiff_t>(first));
  return is_mono<Real> ? start + load(counting.data()) : start;
}

/// Up to a pack of numbers. Spare lanes repeat the first.
HWY_INLINE Pack load(const double* from, std::size_t count) {
  if (count == Pack::lanes) return load(from);
  Pack pack = from[0];
  for (std::size_t i = 1; i < count; ++i) {
    pack = select(places<double>(0) == static_cast<double>(i), from[i], pack);
  }
  return pack;
}

HWY_INLINE void store(double* to, Pack pack, std::size_t count) {
  if (count == Pack::lanes) return store(to, pack);
  // A plain loop would become a slow call of memcpy.
  FOREFLOW_UNROLL for (std::size_t i = 0; i < Pack::lanes; ++i) {
    if (i < count) to[i] = lane_of(pack, i);
  }
}

/// to += factor * from
template <class Real>
HWY_INLINE void add_scaled(Real* to, Pack factor, const Real* from, std::size_t size) {
  for (std::size_t i = 0; i < size; i += stride<Real>) {
    store(to + i, mul_add(factor, load(from + i), load(to + i)));
  }
}

/// to = factor * from
template <class Real>
HWY_INLINE void scale(Real* to, Pack factor, const Real* from, std::size_t size) {
  for (std::size_t i = 0; i < size; i += stride<Real>) store(to + i, factor * load(from + i));
}

template <class Real>
HWY_INLINE void copy(Real* to, const Real* from, std::size_t size) {
  for (std::size_t i = 0; i < size; i += stride<Real>) store(to + i, load(from + i));
}

/// How the numbers of a matrix lie in an array whose rows are padded. A template argument of 0
/// stands for a size that is known only at run time.
template <class Real, std::size_t Pitch = 0, std::size_t Rows = 1>
struct Layout {
  HWY_INLINE explicit Layout(std::size_t columns, std::size_t rows = 1)
      : rows{rows}, columns(columns), pitch{padded<Real>(columns)} {}

  [[nodiscard]] std::size_t count() const { return rows * columns; }
  [[nodiscard]] HWY_INLINE std::size_t size() const { return rows * pitch; }
  [[nodiscard]] std::size_t place(std::size_t i) const {
    return (i / columns * pitch) + (i % columns);
  }

  // Each row is cut into octets. In an array of packs, which has no padding, its last may be short.
  [[nodiscard]] HWY_INLINE std::size_t octets() const {
    return is_mono<Real> ? size() / octet : rows * ((pitch + octet - 1) / octet);
  }
  /// Where the octet with this index starts, or else where the array ends.
  [[nodiscard]] HWY_INLINE std::size_t octet_place(std::size_t index) const {
    if (is_mono<Real> || Rows == 1) return std::min(index * octet, size());
    const std::size_t in_row = (pitch + octet - 1) / octet;
    return (index / in_row * pitch) + (index % in_row * octet);
  }

  Size<Rows> rows;
  std::size_t columns;
  Size<Pitch> pitch;
};

// State is stored one channel at a time and without padding, so it is the same on every machine.

/// `arrays` arrays that each have this layout, one after another.
template <class Real, std::size_t Pitch, std::size_t Rows>
void transfer(Archive& archive, std::string_view name, Real* numbers,
              Layout<Real, Pitch, Rows> layout, std::size_t arrays = 1) {
  archive(name, arrays * layout.count(), [&](std::size_t i) HWY_ATTR -> double& {
    return lane_of(numbers[layout.place(i)], archive.lane);
  });
}

template <class Real>
void transfer(Archive& archive, std::string_view name, Real* numbers, std::size_t count) {
  transfer(archive, name, numbers, Layout<Real>(count));
}

template <class Real>
void transfer(Archive& archive, std::string_view name, Real& number) {
  transfer(archive, name, &number, 1);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
