#if defined(FOREFLOW_LEARN_KERNEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_KERNEL_INL_H
#undef FOREFLOW_LEARN_KERNEL_INL_H
#else
#define FOREFLOW_LEARN_KERNEL_INL_H
#endif

#include "framework/learn/model.hpp"
#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// One frame as a kernel sees it.
template <class Real>
struct Frame {
  const Streams& streams;
  const double* inputs;  ///< every channel of `in`
  std::size_t place;     ///< of the kernel's first channel, in a stream as wide as the output
  std::size_t first;     ///< of the kernel's channels
  std::size_t count;     ///< of the kernel's channels
  bool diverged = false;
  std::size_t diverged_lane = 0;

  [[nodiscard]] HWY_INLINE Real target() const { return read(streams.target); }
  [[nodiscard]] HWY_INLINE Real base() const { return read(streams.base); }
  [[nodiscard]] HWY_INLINE Real upstream() const { return read(streams.upstream); }
  [[nodiscard]] HWY_INLINE bool has_base() const { return streams.base != nullptr; }
  [[nodiscard]] HWY_INLINE bool frozen() const { return streams.frozen; }

  /// Copies this frame of `in` over the last, except where it is missing. Lanes have inputs of
  /// their own, which lie side by side.
  HWY_INLINE void hold_inputs(std::span<Real> held) const {
    std::size_t i = 0;
    if constexpr (is_mono<Real>) {
      for (; i + Pack::lanes <= held.size(); i += Pack::lanes) {
        store(&held[i], select(known(load(inputs + i)), load(inputs + i), load(&held[i])));
      }
      for (; i < held.size(); ++i) held[i] = known(inputs[i]) ? inputs[i] : held[i];
    } else {
      for (; i < held.size(); ++i) {
        const Pack input = load(inputs + (i * streams.output_width) + first, count);
        held[i] = select(known(input), input, held[i]);
      }
    }
  }

  /// Ends the run at this frame unless `condition` holds in every lane.
  template <class Mask>
  HWY_INLINE void require_sane(Mask condition) {
    diverged = !all(condition);
    if constexpr (!is_mono<Real>) {
      if (diverged) diverged_lane = hn::FindFirstTrue(Pack::Tag(), (!condition).bits);
    }
  }

  HWY_INLINE void write(double* stream, Real value) const {
    if constexpr (is_mono<Real>) {
      stream[place] = value;
    } else {
      store(stream + place, value, count);
    }
  }

 private:
  HWY_INLINE Real read(const double* stream) const {
    if constexpr (is_mono<Real>) {
      return stream[place];
    } else {
      return load(stream + place, count);
    }
  }
};

/// A kernel has `Real predict(frame)`, `Real learn(frame)`, which returns the error,
/// `state(archive)`, and either `trainer()` or else a span of `weights()`. One that can use a crew
/// has `lockstep()`. What is marked cold here is compiled for size, which shortens the build.
template <class Real, class Kernel>
class KernelGroup final : public Group {
 public:
  template <class... Arguments>
  [[gnu::cold]] explicit KernelGroup(const Arguments&... arguments)
      : Group(is_mono<Real> ? 1 : Pack::lanes), kernel_(arguments...) {}
  [[gnu::cold]] ~KernelGroup() override = default;

  /// One copy of the kernel's code serves blocks and single phases.
  FOREFLOW_APART std::size_t run(const Streams& given, std::size_t begin, std::size_t end,
                                 bool predicting, bool learning,
                                 [[maybe_unused]] Crew* crew) override {
    const Streams streams = given;  // so that the compiler knows that no store changes them
    Frame<Real> frame{streams, streams.in + (begin * streams.input_width),
                      (begin * streams.output_width) + first, first, count};
    if constexpr (divisible) {
      if (crew) kernel_.lockstep().begin_shift(*crew, end);
    }
    std::size_t n = begin;
    for (; n < end; ++n) {
      Real prediction = 0.0;
      if (HWY_LIKELY(predicting)) {
        if (HWY_UNLIKELY(streams.weights)) {
          write_weights(count, streams.weights + (n * streams.weights_width) + first_weight);
        }
        prediction = kernel_.predict(frame);
        if (HWY_UNLIKELY(frame.diverged)) break;
      }
      if (HWY_LIKELY(learning)) {
        const Real error = kernel_.learn(frame);
        if (streams.error) frame.write(streams.error, error);
      }
      // Last, because the compiler must assume that this store can change the kernel.
      if (HWY_LIKELY(predicting)) frame.write(streams.out, prediction);
      frame.inputs += streams.input_width;
      frame.place += streams.output_width;
    }
    if constexpr (divisible) {
      if (crew) kernel_.lockstep().end_shift(*crew, n);
    }
    diverged_lane = frame.diverged_lane;
    return n;
  }

  void tune([[maybe_unused]] const Training& training) override {
    if constexpr (trained) kernel_.trainer().tune(training);
  }

  [[gnu::cold]] void state(Archive& archive) override { kernel_.state(archive); }

  [[gnu::cold]] void describe(
      [[maybe_unused]] std::map<std::string, std::vector<double>>& traces) override {
    if constexpr (requires { kernel_.describe(traces); }) kernel_.describe(traces);
  }

  std::size_t weight_count() override {
    if constexpr (trained) {
      return kernel_.trainer().layout().count();
    } else {
      return kernel_.weights().size();
    }
  }

  HWY_NOINLINE void write_weights(std::size_t channels, double* to) override {
    for (std::size_t i = 0, each = weight_count(); i < each; ++i) {
      Real weight = weight_at(i);
      for (std::size_t c = 0; c < channels; ++c) to[(c * each) + i] = lane_of(weight, c);
    }
  }

 private:
  static constexpr bool trained = requires(Kernel kernel) { kernel.trainer(); };
  static constexpr bool divisible = requires(Kernel kernel) { kernel.lockstep(); };

  HWY_INLINE Real weight_at(std::size_t i) {
    if constexpr (trained) {
      return kernel_.trainer().weight(i);
    } else {
      return kernel_.weights()[i];
    }
  }

  Kernel kernel_;
};

/// As many of `Kernel(arguments...)` as the channels need.
template <class Real, class Kernel, class... Arguments>
[[gnu::cold]] Model make_model(Channels channels, const Arguments&... arguments) {
  Model model;
  for (std::size_t done = 0; done < channels.count; done += model.back()->lanes) {
    model.emplace_back(std::make_unique<KernelGroup<Real, Kernel>>(arguments...));
  }
  return model;
}

// A kernel is compiled in several variants, which differ in speed alone. The baseline has only one.

template <class Real, std::size_t Fixed>
struct Variant {};

/// Lanes pay once the channels fill half a vector.
inline bool in_lanes(Channels channels) {
  return channels.suit_lanes && channels.count > 1 && 2 * channels.count >= Pack::lanes;
}

/// Calls `make` with the variant that has `size` as a constant, if that is one of
/// `Sizes`, or else has 0.
template <class Real, std::size_t Size = 0, std::size_t... Sizes, class Make>
Model with_size([[maybe_unused]] std::size_t size, Make make) {
  if constexpr (Pack::lanes == 1) {
    return make(Variant<double, 0>());
  } else if constexpr (Size == 0) {
    return make(Variant<Real, 0>());
  } else {
    return size == Size ? make(Variant<Real, Size>()) : with_size<Real, Sizes...>(size, make);
  }
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
