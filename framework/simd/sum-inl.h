#if defined(FOREFLOW_SIMD_SUM_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_SUM_INL_H
#undef FOREFLOW_SIMD_SUM_INL_H
#else
#define FOREFLOW_SIMD_SUM_INL_H
#endif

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
// That order suits AVX-512. Stored ADPCM codes depend on it, so it must not change.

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

/// Each lane sums the next `Length` numbers, neighbours first.
template <std::size_t Length>
HWY_INLINE Pack sums_of_runs(const double* from) {
  if constexpr (Length == 1) {
    return load(from);
  } else {
    const Pack low = sums_of_runs<Length / 2>(from);
    const Pack high = sums_of_runs<Length / 2>(from + (Pack::lanes * Length / 2));
#if HWY_TARGET == HWY_SCALAR
    return low + high;
#else
    return hn::Add(hn::ConcatEven(Pack::Tag(), high.raw, low.raw),
                   hn::ConcatOdd(Pack::Tag(), high.raw, low.raw));
#endif
  }
}

/// `Count` sums that are taken in the same pass.
template <std::size_t Count>
using Sums = std::array<Pack, Count>;

HWY_INLINE void add_to(Pack& sum, Pack more) {
  sum = sum + more;
}

template <class Element, std::size_t Count>
HWY_INLINE void add_to(std::array<Element, Count>& sums, const std::array<Element, Count>& more) {
  FOREFLOW_UNROLL for (std::size_t s = 0; s < Count; ++s) add_to(sums[s], more[s]);
}

template <class Set, std::size_t Ways>
HWY_INLINE void add_in_pairs(std::array<Set, Ways>& sets) {
  if constexpr (Ways > 1) add_to(sets[0], sets[1]);
  if constexpr (Ways > 2) {
    add_to(sets[2], sets[3]);
    add_to(sets[0], sets[2]);
  }
}

template <std::size_t Half, class Set>
HWY_INLINE void add_upper_half(Set& set) {
  if constexpr (Half > 0) {
    FOREFLOW_UNROLL for (std::size_t p = 0; p < Half; ++p) add_to(set[p], set[p + Half]);
    add_upper_half<Half / 2>(set);
  }
}

/// All three steps for one channel.
template <std::size_t Count, std::size_t Ways, class Add>
HWY_INLINE std::array<double, Count> sum_along(std::size_t size, Add add) {
  constexpr std::size_t packs = octet / Pack::lanes;
  std::array<std::array<Sums<Count>, packs>, Ways> sets;
  const auto take = [&](std::size_t place, auto& set, bool last) FOREFLOW_INLINED {
    FOREFLOW_UNROLL for (std::size_t p = 0; p < packs; ++p) {
      add(place + (p * Pack::lanes), set[p], last);
    }
  };
  std::size_t dealt = 0;
  if (Ways > 1 && size >= octets_worth_dealing * octet) {
    dealt = size / (Ways * octet) * (Ways * octet);
    // If the registers cannot hold all sets, each has a pass of its own.
    constexpr std::size_t together = 3 * Ways * packs * Count <= 2 * Pack::registers ? Ways : 1;
    FOREFLOW_UNROLL for (std::size_t first = 0; first < Ways; first += together) {
      for (std::size_t group = 0; group < dealt; group += Ways * octet) {
        FOREFLOW_UNROLL for (std::size_t w = first; w < first + together; ++w) {
          take(group + (w * octet), sets[w], w + 1 == Ways && group + (Ways * octet) == size);
        }
      }
    }
    add_in_pairs(sets);
  }
  for (std::size_t place = dealt; place < size; place += octet) {
    take(place, sets[0], place + octet == size);
  }
  add_upper_half<packs / 2>(sets[0]);
  std::array<double, Count> totals{};
  FOREFLOW_UNROLL for (std::size_t s = 0; s < Count; ++s) {
    totals[s] = add_halves(Pack::Tag(), sets[0][0][s].raw);
  }
  return totals;
}

/// Steps 1 and 2 in lanes, where the registers could not hold all eight partial sums. `Ways` is 0
/// for an array that is too short to be dealt.
template <std::size_t Count, std::size_t Ways, std::size_t K, std::size_t Pitch, std::size_t Rows,
          class Add>
HWY_INLINE Sums<Count> partial_sum(Layout<Pack, Pitch, Rows> layout, const Add& add) {
  std::array<Sums<Count>, std::max<std::size_t>(Ways, 1)> sets;
  std::size_t place = 0;
  std::size_t row_end = layout.pitch;
  const auto take = [&](Sums<Count>& set, bool whole) FOREFLOW_INLINED {
    if (HWY_LIKELY(whole || place + K < row_end)) add(place + K, set, false);
    place += octet;
    if (Rows != 1 && place >= row_end) {
      place = row_end;
      row_end = std::min(row_end + layout.pitch, layout.size());
    }
  };
  if constexpr (Ways > 0) {
    for (std::size_t groups = layout.octets() / Ways; groups > 0; --groups) {
      FOREFLOW_UNROLL for (std::size_t w = 0; w < Ways; ++w) {
        take(sets[w], Rows == 1 && w + 1 < Ways);
      }
    }
    add_in_pairs(sets);
    for (std::size_t rest = layout.octets() % Ways; rest > 0; --rest) take(sets[0], false);
  } else {
    FOREFLOW_UNROLL for (std::size_t rest = 1; rest < octets_worth_dealing; ++rest) {
      take(sets[0], false);
    }
  }
  return sets[0];
}

/// Step 3 in lanes: partial sum `K`, once `Left` of them remain.
template <std::size_t Count, std::size_t Ways, std::size_t K = 0, std::size_t Left = 1,
          std::size_t Pitch, std::size_t Rows, class Add>
HWY_INLINE Sums<Count> sum_across(Layout<Pack, Pitch, Rows> layout, const Add& add) {
  if constexpr (Left < octet) {
    Sums<Count> sums = sum_across<Count, Ways, K, 2 * Left>(layout, add);
    add_to(sums, sum_across<Count, Ways, K + Left, 2 * Left>(layout, add));
    return sums;
  } else {
    return partial_sum<Count, Ways, K>(layout, add);
  }
}

template <std::size_t Count, std::size_t Ways, class Where, class Add>
FOREFLOW_APART void sum_across_apart(Where layout, const Add& add, Sums<Count>& totals) {
  totals = sum_across<Count, Ways>(layout, Add(add));
}

/// The totals of `add(i, sums, last)` over the packs of an array. `last` says that pack i is in the
/// last octet of an array of doubles. `Ways` is 1, 2 or 4.
template <std::size_t Count, std::size_t Ways, class Real, std::size_t Pitch, std::size_t Rows,
          class Add>
HWY_INLINE std::array<Real, Count> accumulate(Layout<Real, Pitch, Rows> layout, Add add) {
  if constexpr (is_mono<Real>) {
    return sum_along<Count, Ways>(layout.size(), add);
  } else {
    if (layout.octets() < octets_worth_dealing) return sum_across<Count, 0>(layout, add);
    if constexpr (Pitch * Rows != 0) return sum_across<Count, Ways>(layout, add);
    Sums<Count> totals;
    sum_across_apart<Count, Ways>(layout, Add(add), totals);
    return totals;
  }
}

template <class Real, std::size_t Pitch, std::size_t Rows>
HWY_INLINE Real dot(const Real* a, const Real* b, Layout<Real, Pitch, Rows> layout) {
  return accumulate<1, 4>(layout, [=](std::size_t i, Sums<1>& sum, bool) FOREFLOW_INLINED {
    sum[0] = mul_add(load(a + i), load(b + i), sum[0]);
  })[0];
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
