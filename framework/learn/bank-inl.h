#if defined(FOREFLOW_LEARN_BANK_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_BANK_INL_H
#undef FOREFLOW_LEARN_BANK_INL_H
#else
#define FOREFLOW_LEARN_BANK_INL_H
#endif

#include <deque>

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
  std::size_t count;     ///< of the kernel's channels
  bool diverged = false;

  [[nodiscard]] HWY_INLINE Real target() const { return read(streams.target); }
  [[nodiscard]] HWY_INLINE Real base() const { return read(streams.base); }
  [[nodiscard]] HWY_INLINE Real upstream() const { return read(streams.upstream); }
  [[nodiscard]] HWY_INLINE bool has_base() const { return streams.base != nullptr; }
  [[nodiscard]] HWY_INLINE bool frozen() const { return streams.frozen; }

  /// Ends the run at this frame unless `condition` holds in every lane.
  template <class Mask>
  HWY_INLINE void require_sane(Mask condition) {
    diverged = !all(condition);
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

/// Copies a frame's values over those of the last, except where they are missing.
HWY_INLINE void hold_missing(const double* frame, std::vector<double>& held) {
  for (std::size_t i = 0; i < held.size(); ++i) held[i] = known(frame[i]) ? frame[i] : held[i];
}

/// A `Model` made of as many kernels as its channels need. A kernel has `Real predict(frame)`,
/// `Real learn(frame)`, which returns the error, `state(archive)`, and either `trainer()` or else a
/// span of `weights()`. One that can use a crew has `lockstep()`.
template <class Real, class Kernel>
class Bank final : public Model {
 public:
  /// `make(first_channel)` returns a kernel.
  template <class Make>
  Bank(Channels channels, Make make) : channels_(channels) {
    for (std::size_t first = 0; first < channels.outputs; first += per_kernel) {
      const std::size_t count = std::min(per_kernel, channels.outputs - first);
      Group& group = groups_.emplace_back(make, first, count, weight_count_);
      weight_count_ += count * group.weights();
    }
  }

  bool predict(const Streams& streams, std::size_t n) override {
    return std::ranges::all_of(
        groups_, [&](Group& group) { return run(group, streams, n, n + 1, true, false) > n; });
  }

  void learn(const Streams& streams, std::size_t n) override {
    for (Group& group : groups_) run(group, streams, n, n + 1, false, true);
  }

  std::size_t run(const Streams& streams, std::size_t frames,
                  [[maybe_unused]] Crew* crew) override {
    for (Group& group : groups_) {
      if (frames == 0) break;
      if constexpr (divisible) {
        if (crew) group.kernel.lockstep().begin_shift(*crew, frames);
      }
      frames = run(group, streams, 0, frames, true, true);
      if constexpr (divisible) {
        if (crew) group.kernel.lockstep().end_shift(*crew, frames);
      }
    }
    return frames;
  }

  void tune([[maybe_unused]] const Training& training) override {
    if constexpr (trained) {
      for (Group& group : groups_) group.kernel.trainer().tune(training);
    }
  }

  void state(Archive& archive) override {
    for (Group& group : groups_) {
      for (archive.lane = 0; archive.lane < group.count; ++archive.lane) {
        archive.part(std::to_string(group.first + archive.lane), group.kernel);
      }
      // Spare lanes would otherwise start afresh in the middle of the first channel's signal.
      if (group.count < per_kernel) copy_first_lane(group);
    }
    archive.lane = 0;
  }

  void describe(std::map<std::string, std::vector<double>>& traces) override {
    Group& first = groups_.front();
    traces["weights"].resize(first.weights());
    first.write_weights(1, traces["weights"].data());
    if constexpr (requires { first.kernel.describe(traces); }) first.kernel.describe(traces);
  }

 private:
  static constexpr std::size_t per_kernel = is_mono<Real> ? 1 : Pack::lanes;
  static constexpr bool trained = requires(Kernel kernel) { kernel.trainer(); };
  static constexpr bool divisible = requires(Kernel kernel) { kernel.lockstep(); };

  struct Group {
    template <class Make>
    Group(Make& make, std::size_t first, std::size_t count, std::size_t first_weight)
        : kernel(make(first)), first(first), count(count), first_weight(first_weight) {}

    /// How many each channel has.
    std::size_t weights() {
      if constexpr (trained) {
        return kernel.trainer().layout().count();
      } else {
        return kernel.weights().size();
      }
    }

    HWY_NOINLINE void write_weights(std::size_t lanes, double* to) {
      if constexpr (trained) {
        for (std::size_t i = 0, each = weights(); i < each; ++i) {
          Real weight = kernel.trainer().weight(i);
          for (std::size_t c = 0; c < lanes; ++c) to[(c * each) + i] = lane_of(weight, c);
        }
      } else {
        std::ranges::copy(kernel.weights(), to);
      }
    }

    Kernel kernel;
    std::size_t first;
    std::size_t count;
    std::size_t first_weight;
  };

  /// Returns `end`, or the frame at which the kernel diverged. One copy of the kernel's code serves
  /// blocks and single phases.
  HWY_NOINLINE HWY_FLATTEN std::size_t run(Group& group, const Streams& given, std::size_t begin,
                                           std::size_t end, bool predicting, bool learning) {
    const Streams streams = given;  // so that the compiler knows that no store changes them
    const Channels channels = channels_;
    Frame<Real> frame{streams, streams.in + (begin * channels.inputs),
                      (begin * channels.outputs) + group.first, group.count};
    for (std::size_t n = begin; n < end; ++n) {
      Real prediction = 0.0;
      if (HWY_LIKELY(predicting)) {
        if (HWY_UNLIKELY(streams.weights)) {
          group.write_weights(group.count,
                              streams.weights + (n * weight_count_) + group.first_weight);
        }
        prediction = group.kernel.predict(frame);
        if (HWY_UNLIKELY(frame.diverged)) return n;
      }
      if (HWY_LIKELY(learning)) {
        const Real error = group.kernel.learn(frame);
        if (streams.error) frame.write(streams.error, error);
      }
      // Last, because the compiler must assume that this store can change the kernel.
      if (HWY_LIKELY(predicting)) frame.write(streams.out, prediction);
      frame.inputs += channels.inputs;
      frame.place += channels.outputs;
    }
    return end;
  }

  static void copy_first_lane(Group& group) {
    class Spreader final : public Archive {
      void transfer(const std::string& /*name*/, std::size_t count, const Accessor& at) override {
        const std::size_t spare = lane;
        for (std::size_t i = 0; i < count; ++i) {
          lane = 0;
          const double first = at(i);
          lane = spare;
          at(i) = first;
        }
      }
    } spreader;
    for (spreader.lane = group.count; spreader.lane < per_kernel; ++spreader.lane) {
      group.kernel.state(spreader);
    }
  }

  Channels channels_;
  std::size_t weight_count_ = 0;
  std::deque<Group> groups_;
};

/// A bank of `Kernel(arguments...)`.
template <class Real, class Kernel, class... Arguments>
std::unique_ptr<Model> make_bank(Channels channels, const Arguments&... arguments) {
  return std::make_unique<Bank<Real, Kernel>>(
      channels, [&](std::size_t /*first*/) HWY_ATTR { return Kernel(arguments...); });
}

// A kernel is compiled in several variants, which differ in speed alone.

template <class Real, std::size_t Fixed>
struct Variant {};

/// Calls `make` with the variant for one channel that has the padded `size` as a constant, if that
/// is one of `Sizes`, or else has 0.
template <std::size_t... Sizes, class Make>
std::unique_ptr<Model> choose_size([[maybe_unused]] std::size_t size, Make make) {
  std::unique_ptr<Model> model;
  if constexpr (Pack::lanes > 1) {
    std::ignore =
        ((padded<double>(size) == Sizes && (model = make(Variant<double, Sizes>()))) || ...);
  }
  return model ? std::move(model) : make(Variant<double, 0>());
}

/// The same, but takes the variant in lanes if the channels suit that and fill half a vector.
template <std::size_t... Sizes, class Make>
std::unique_ptr<Model> choose_variant([[maybe_unused]] Channels channels, std::size_t size,
                                      Make make) {
  if constexpr (Pack::lanes > 1) {
    if (channels.suit_lanes && channels.outputs > 1 && 2 * channels.outputs >= Pack::lanes) {
      return make(Variant<Pack, 0>());
    }
  }
  return choose_size<Sizes...>(size, make);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
