#include <algorithm>
#include <bit>
#include <utility>

#include "nodes/prnn/trained/features.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/prnn/trained/features_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/model.hpp"
#include "framework/node/port.hpp"
#include "framework/simd/history-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

// Memories, in frames: of a glottal pulse, of a part of a pitch period, and of a phoneme.
constexpr double quick_memory = 3;
constexpr double memory = 24;
constexpr double slow_memory = 400;
constexpr double mean_memory = 1024;
/// Keeps the unit from collapsing in a moment of near silence.
constexpr double slow_share = 0.02;

template <class Real>
HWY_INLINE Real clipped(Real value) {
  return max(min(value, 16.0), -16.0);
}

/// Stores a pack as floats, within bounds.
HWY_INLINE void put(float* to, Pack values) {
  const hn::Rebind<float, Pack::Tag> floats;
  hn::StoreU(hn::DemoteTo(floats, clipped(values).raw), floats, to);
}

HWY_INLINE void put(float* to, double value) {
  *to = static_cast<float>(clipped(value));
}

/// The base-2 logarithm, exact at powers of two and straight between them.
HWY_INLINE Pack rough_log(Pack ratio) {
  // The exponent and the first bits of the fraction become the low bits of a number near 2^52.
  const hn::RebindToUnsigned<Pack::Tag> bits;
  const auto shifted = hn::ShiftRight<32>(hn::BitCast(bits, ratio.raw));
  const Pack count = hn::BitCast(Pack::Tag(), hn::Or(shifted, hn::BitCast(bits, Pack(0x1p52).raw)));
  return ((count - 0x1p52) * 0x1p-20) - 1023.0;
}

HWY_INLINE double rough_log(double ratio) {
  return (static_cast<double>(std::bit_cast<std::int64_t>(ratio) >> 32) * 0x1p-20) - 1023.0;
}

class LevelFree final : public Features {
 public:
  LevelFree(std::size_t predictions, double rate)
      : count_(predictions),
        log_rate_(rough_log(std::clamp(rate, 4000.0, 64000.0) / 16000)),
        predictions_(padded<double>(predictions)),
        differences_(predictions_),
        last_differences_(predictions_),
        powers_(predictions_),
        scales_(predictions_) {}

  HWY_FLATTEN void describe(const double* predictions, const double* truths, float* rows,
                            double* bases, std::span<Lesson::Target> targets) override {
    for (std::size_t n = 0; n < targets.size(); ++n) {
      hold(predictions + (n * count_), (targets.size() - n) * count_);
      targets[n].unit = describe(rows + (n * pitch(count_)));
      bases[n] = predictions_[0];
      if (truths) targets[n].error = observe(truths[n]);
    }
  }

  double observe(double truth) override {
    if (HWY_UNLIKELY(!known(truth) || started_ == 0)) return pass_over(truth);
    const double error = truth - predictions_[0];
    for (std::size_t k = 0; k < count_; k += Pack::lanes) {
      const Pack difference = load(&differences_[k]);
      Pack power = load(&powers_[k]);
      smooth(power, (error - difference) * (error - difference), Pack(1 / memory));
      store(&powers_[k], power);
      store(&last_differences_[k], difference);
    }
    smooth(quick_power_, error * error, 1 / quick_memory);
    smooth(slow_power_, error * error, 1 / slow_memory);
    smooth(mean_, truth, 1 / mean_memory);
    smooth(signal_power_, (truth - mean_) * (truth - mean_), 1 / usual_level_memory);
    push(first_errors_, error);
    push(last_errors_, truth - predictions_[count_ - 1]);
    push(samples_, truth - mean_);
    return error;
  }

  void state(Archive& archive) override {
    transfer(archive, "predictions", predictions_.data(), count_);
    transfer(archive, "differences", last_differences_.data(), count_);
    transfer(archive, "powers", powers_.data(), count_);
    archive("first_errors", first_errors_);
    archive("last_errors", last_errors_);
    archive("samples", samples_);
    archive("quick_power", quick_power_);
    archive("slow_power", slow_power_);
    archive("mean", mean_);
    archive("signal_power", signal_power_);
    archive("started", started_);
  }

 private:
  using Recent = InlineArray<double, depth>;  ///< the newest first

  /// By whole packs, which the next frame's loads need not wait for.
  HWY_INLINE static void push(Recent& recent, double value) {
    static constexpr std::array<std::int64_t, 8> older{0, 0, 1, 2, 3, 4, 5, 6};
    for (std::size_t i = depth; i > 0;) {
      i -= Pack::lanes;
      const Pack shifted = hn::TableLookupLanes(load(&recent[i]).raw,
                                                hn::SetTableIndices(Pack::Tag(), older.data()));
      store(&recent[i], select(places<double>(0) == 0.0, i == 0 ? value : recent[i - 1], shifted));
    }
  }

  /// A prediction that is missing, or absurd, repeats its last value.
  HWY_INLINE void hold(const double* given, std::size_t readable) {
    for (std::size_t k = 0; k < count_; k += Pack::lanes) {
      // Past the end of a row lie the next, unless it is the last.
      const Pack fresh = load(given + k, k + Pack::lanes <= readable ? Pack::lanes : readable - k);
      store(&predictions_[k],
            select(abs(fresh) <= limits::magnitude, fresh, load(&predictions_[k])));
    }
  }

  /// Returns the unit. Each group of features overwrites what the one before spilt over its end.
  HWY_INLINE double describe(float* row) {
    const double base = predictions_[0];
    const double power = powers_[0] + (slow_share * slow_power_) + least_power;
    const double unit = sqrt(power);
    const double per_power = 1 / power;
    const double per_unit = unit * per_power;
    const double per_level = 1 / sqrt(signal_power_ + least_power);
    const double last_error = clipped(first_errors_[0] * per_unit);
    const auto group = [&](std::size_t size, auto values) FOREFLOW_INLINED {
      for (std::size_t k = 0; k < size; k += Pack::lanes) put(row + k, values(k));
      return std::exchange(row, row + size);
    };
    const auto scaled = [](const auto& values, double factor) FOREFLOW_INLINED {
      return [&values, factor](std::size_t k)
                 FOREFLOW_INLINED { return load(&values[k]) * factor; };
    };
    const auto last_difference = [this](std::size_t k) FOREFLOW_INLINED {
      return clipped(load(&last_differences_[k]) * load(&scales_[k]));
    };

    // The first prediction does not differ from itself, so its place in a group holds something
    // else.
    float* first = group(count_, [&](std::size_t k) FOREFLOW_INLINED {
      // One that is far worse than the first differs from it by far more than the unit.
      const Pack scale = 4.0 / sqrt(load(&powers_[k]) + (3 * power));
      const Pack difference = load(&predictions_[k]) - base;
      store(&scales_[k], scale);
      store(&differences_[k], difference);
      return difference * scale;
    });
    put(first, sqrt(quick_power_) * per_unit);  // a bias that fades with the error
    put(group(count_, last_difference), abs(last_error));
    group(depth, scaled(first_errors_, per_unit));
    group(depth, scaled(last_errors_, per_unit));

    // Which way each gain should have gone in the last frame, and how each prediction is doing.
    first = group(count_,
                  [&](std::size_t k) FOREFLOW_INLINED { return last_difference(k) * last_error; });
    put(first, last_error * (first_errors_[1] * per_unit));
    group(count_,
          [&](std::size_t k) FOREFLOW_INLINED { return rough_log(load(&powers_[k]) * per_power); });
    group(4, scaled(samples_, per_level));
    put(row++, (base - mean_) * per_level);
    put(row++, rough_log(quick_power_ * per_power) / 2);
    put(row++, rough_log(slow_power_ * per_power) / 2);
    put(row++, (rough_log(signal_power_ * per_power) / 4) - 1);
    put(row, log_rate_);
    return unit;
  }

  /// A gap teaches nothing, and no prediction can know the signal's offset before its first sample.
  HWY_NOINLINE double pass_over(double truth) {
    if (started_ == 0 && abs(truth) > 0) {
      started_ = 1;
      mean_ = truth;
    }
    first_errors_ = last_errors_ = Recent(depth);
    std::ranges::fill(last_differences_, 0);
    return missing;
  }

  std::size_t count_;
  double log_rate_;
  // For each prediction.
  Array<double> predictions_;
  Array<double> differences_;  ///< from the first
  Array<double> last_differences_;
  Array<double> powers_;  ///< of its recent errors
  Array<double> scales_;

  Recent first_errors_{depth};  ///< of the first prediction
  Recent last_errors_{depth};   ///< of the last
  Recent samples_{depth};
  double quick_power_ = 0;  ///< of the first prediction's error
  double slow_power_ = 0;
  double mean_ = 0;  ///< of the signal
  double signal_power_ = 0;
  double started_ = 0;
};

std::unique_ptr<Features> make_features(std::size_t predictions, double rate) {
  return std::make_unique<LevelFree>(predictions, rate);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

std::unique_ptr<Features> Features::make(std::size_t predictions, double rate) {
  return FOREFLOW_DISPATCH(make_features)(predictions, rate);
}

}  // namespace foreflow::dsp
#endif
