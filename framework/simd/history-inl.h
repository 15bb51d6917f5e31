#if defined(FOREFLOW_SIMD_HISTORY_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_SIMD_HISTORY_INL_H
#undef FOREFLOW_SIMD_HISTORY_INL_H
#else
#define FOREFLOW_SIMD_HISTORY_INL_H
#endif

#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The latest samples of a signal, side by side, newest first.
template <class Real>
class History {
 public:
  explicit History(std::size_t length)
      : length_(length),
        span_(padded<Real>(length) + granule<Real>),
        start_(std::max<std::size_t>(
            span_, 32 * granule<Real>)),  // pushes between two moves of the samples
        newest_(start_),
        samples_(start_ + span_) {}

  /// May be read a padded length from any sample on. What lies past the end is finite.
  [[nodiscard]] HWY_INLINE const Real* data() const { return samples_.data() + newest_; }
  HWY_INLINE const Real& operator[](std::size_t age) const { return data()[age]; }

  HWY_INLINE void push(Real sample) {
    if (HWY_UNLIKELY(newest_ == 0)) {
      copy(samples_.data() + start_, samples_.data(), span_);
      newest_ = start_;
    }
    Real* front = samples_.data() + --newest_;
    if constexpr (stride<Real> > 1) {
      // Storing the lone sample would stall the next load of the pack that holds it.
      const Pack shifted = hn::TableLookupLanes(load(front + 1).raw, one_lane_up_);
      store(front, select(places<Real>(0) == 0.0, sample, shifted));
    } else {
      *front = sample;
    }
  }

  /// Makes it seem that the signal has always had this value.
  template <class Mask>
  void fill(Mask where, Real value) {
    for (std::size_t i = 0; i < length_; ++i) {
      samples_[newest_ + i] = select(where, value, samples_[newest_ + i]);
    }
  }

  void state(Archive& archive, std::string_view name) {
    transfer(archive, name, samples_.data() + newest_, length_);
  }

 private:
  static constexpr std::array<std::int64_t, octet> lanes_below{0, 0, 1, 2, 3, 4, 5, 6};
  using Indices = decltype(hn::SetTableIndices(Pack::Tag(), lanes_below.data()));

  alignas(Pack) Indices one_lane_up_ = hn::SetTableIndices(Pack::Tag(), lanes_below.data());
  std::size_t length_;
  std::size_t span_;
  std::size_t start_;
  std::size_t newest_;
  Array<Real> samples_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
