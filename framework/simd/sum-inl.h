#if defined(FOREFLOW_SIMD_SUM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_SUM_INL_H
#undef FOREFLOW_SIMD_SUM_INL_H
#else
#define FOREFLOW_SIMD_SUM_INL_H
#endif

#include <bit>

#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

// The order of a sum over an array, which is the same on every machine and in lanes:
//
// 1. Element k of each octet goes to partial sum k, one octet after another.
// 2. From four octets on, there are `Ways` sets of such sums, and whole groups of `Ways` octets are
//    dealt to them in turn. The sets are added in pairs, and any octets that are left go to that.
// 3. The upper half of the eight partial sums is added to the lower, until one is left.
//
// That is the fastest order with AVX-512. Stored ADPCM codes depend on it, so it must not change.

inline constexpr std::size_t octets_worth_dealing = 4;

/// Step 3, within one vector.
template <class Tag>
HWY_INLINE double add_halves(Tag /*tag*/, hn::Vec<Tag> vector) {
#if HWY_TARGET != HWY_SCALAR
  if constexpr (hn::MaxLanes(Tag()) > 1) {
    const hn::Half<Tag> half;
    return add_halves(half, hn::Add(hn::LowerHalf(half, vector), hn::UpperHalf(half, vector)));
  }
#endif
  return hn::GetLane(vector);
}

/// `Count` sums that are taken in the same pass.
template <std::size_t Count>
using Sums = std::array<Pack, Count>;

template <std::size_t Count>
HWY_INLINE void add_to(Sums<Count>& sums, const Sums<Count>& more) {
  FOREFLOW_UNROLL for (std::size_t s = 0; s < Count; ++s) sums[s] = sums[s] + more[s];
}

/// Steps 1 and 2, for `Packs` packs of partial sums from element `first` of each octet on.
template <class Real, std::size_t Count, std::size_t Ways, std::size_t Packs, class Where,
          class Add>
HWY_INLINE void add_octets(const Where& layout, std::size_t first, Sums<Count>* partial, Add add) {
  std::array<std::array<Sums<Count>, Packs>, Ways> sets;
  const auto take = [&](std::size_t index, auto& set) FOREFLOW_INLINED {
    const auto [place, length] = layout.octet_at(index);
    FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
      const std::size_t k = first + (p * stride<Real>);
      if (!is_mono<Real> && k >= length) break;
      add(place + k, set[p]);
    }
  };
  const std::size_t octets = layout.octets();
  std::size_t index = 0;
  if constexpr (Ways > 1) {
    if (octets >= octets_worth_dealing) {
      for (; index + Ways <= octets; index += Ways) {
        FOREFLOW_UNROLL for (std::size_t w = 0; w < Ways; ++w) take(index + w, sets[w]);
      }
      FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) {
        add_to(sets[0][p], sets[1][p]);
        if constexpr (Ways == 4) {
          add_to(sets[2][p], sets[3][p]);
          add_to(sets[0][p], sets[2][p]);
        }
      }
    }
  }
  for (; index < octets; ++index) take(index, sets[0]);
  FOREFLOW_UNROLL for (std::size_t p = 0; p < Packs; ++p) partial[p] = sets[0][p];
}

/// The totals of `add(i, sums)` over the packs of an array. `Ways` is 1, 2 or 4.
template <std::size_t Count, std::size_t Ways, class Real, std::size_t Pitch, std::size_t Rows,
          class Add>
HWY_INLINE std::array<Real, Count> accumulate(Layout<Real, Pitch, Rows> layout, Add add) {
  constexpr std::size_t packs = octet / stride<Real>;
  std::array<Sums<Count>, packs> partial;
  const auto in_passes = [&](auto ways) FOREFLOW_INLINED {
    // Lanes have more partial sums than there are registers, so a pass takes only some.
    constexpr std::size_t room = std::bit_floor((Pack::registers * 3 / 4) / (Count * ways));
    constexpr std::size_t at_once = is_mono<Real> ? packs : std::min(packs, room);
    FOREFLOW_UNROLL for (std::size_t p = 0; p < packs; p += at_once) {
      add_octets<Real, Count, ways, at_once>(layout, p, &partial[p], add);
    }
  };
  if constexpr (is_mono<Real>) {
    in_passes(Constant<Ways>());
  } else if (layout.octets() < octets_worth_dealing) {
    in_passes(Constant<1>());
  } else {
    in_passes(Constant<Ways>());
  }
  const auto fold = [&](auto half) FOREFLOW_INLINED {
    if constexpr (half < packs) {
      FOREFLOW_UNROLL for (std::size_t p = 0; p < half; ++p) add_to(partial[p], partial[p + half]);
    }
  };
  fold(Constant<4>());
  fold(Constant<2>());
  fold(Constant<1>());
  std::array<Real, Count> totals;
  FOREFLOW_UNROLL for (std::size_t s = 0; s < Count; ++s) {
    if constexpr (is_mono<Real>) {
      totals[s] = add_halves(Pack::Tag(), partial[0][s].raw);
    } else {
      totals[s] = partial[0][s];
    }
  }
  return totals;
}

template <class Real, std::size_t Pitch, std::size_t Rows>
HWY_INLINE Real dot(const Real* a, const Real* b, Layout<Real, Pitch, Rows> layout) {
  return accumulate<1, 4>(layout, [=](std::size_t i, Sums<1>& sum) FOREFLOW_INLINED {
    sum[0] = mul_add(load(a + i), load(b + i), sum[0]);
  })[0];
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
