#if defined(FOREFLOW_LEARN_CHANNELS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LEARN_CHANNELS_INL_H
#undef FOREFLOW_LEARN_CHANNELS_INL_H
#else
#define FOREFLOW_LEARN_CHANNELS_INL_H
#endif

#include <deque>

#include "framework/base/error.hpp"
#include "framework/learn/model.hpp"
#include "framework/simd/array-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// One frame as a kernel sees it.
template <class Real>
struct Frame {
  const double* inputs;  ///< every channel of `in`
  const double* sides;
  std::size_t first;  ///< of the kernel's channels
  std::size_t count;
  std::size_t index;  ///< within the block

  [[nodiscard]] HWY_INLINE Real in() const { return read(inputs); }
  [[nodiscard]] HWY_INLINE Real side() const { return read(sides); }

  HWY_INLINE void write(double* channels, Real value) const {
    if constexpr (is_mono<Real>) {
      channels[first] = value;
    } else if (count == Pack::lanes) {
      store(channels + first, value);
    } else {
      for (std::size_t c = 0; c < count; ++c) channels[first + c] = lane_of(value, c);
    }
  }

  /// Fails the run unless `condition` holds in every lane.
  template <class Mask>
  HWY_INLINE void require_sane(Mask condition) const {
    if (HWY_LIKELY(all(condition))) return;
    throw FrameFault(index,
                     "its weights have diverged; lower its 'step', or raise its 'forgetting'");
  }

 private:
  /// Spare lanes repeat the first channel.
  HWY_INLINE Real read(const double* channels) const {
    if constexpr (is_mono<Real>) {
      return channels[first];
    } else {
      if (count == Pack::lanes) return load(channels + first);
      Pack lanes = channels[first];
      for (std::size_t c = 1; c < count; ++c) {
        lanes = select(places<double>(0) == static_cast<double>(c), channels[first + c], lanes);
      }
      return lanes;
    }
  }
};

/// Copies a frame's values over those of the last, except where they are missing.
HWY_INLINE void hold_missing(const double* frame, std::vector<double>& held) {
  for (std::size_t i = 0; i < held.size(); ++i) held[i] = known(frame[i]) ? frame[i] : held[i];
}

/// Calls `make` with the padded size as a constant if it is one of `Sizes`, or else with 0.
template <std::size_t... Sizes, class Make>
std::unique_ptr<Model> with_fixed_size([[maybe_unused]] std::size_t size, Make make) {
  std::unique_ptr<Model> model;
  if constexpr (Pack::lanes > 1) {
    ((padded<double>(size) == Sizes &&
      (model = make(std::integral_constant<std::size_t, Sizes>()))) ||
     ...);
  }
  return model ? std::move(model) : make(std::integral_constant<std::size_t, 0>());
}

/// Whether `channels` channels are better computed in lanes than one by one.
inline bool suits_lanes(std::size_t channels) {
  return Pack::lanes > 1 && channels > 1 && 2 * channels >= Pack::lanes;
}

/// Makes a `Model` of as many kernels as its channels need. A kernel has `Real predict(frame)`,
/// `Real learn(frame)`, which returns the error, `trainer()`, and `state(archive)`.
template <class Real, class Kernel>
class Channels final : public Model {
 public:
  /// `make(first_channel)` returns a kernel.
  template <class Make>
  Channels(std::size_t inputs, std::size_t outputs, Make make)
      : inputs_(inputs), outputs_(outputs) {
    for (std::size_t first = 0; first < outputs; first += per_kernel) {
      const std::size_t count = std::min(per_kernel, outputs - first);
      Group& group = groups_.emplace_back(make, first, count, weight_count_);
      weight_count_ += count * group.kernel.trainer().layout().count();
    }
  }

  void predict(const Streams& streams, std::size_t n) override {
    for (Group& group : groups_) run(group, streams, n, n + 1, true, false);
  }

  void learn(const Streams& streams, std::size_t n) override {
    for (Group& group : groups_) run(group, streams, n, n + 1, false, true);
  }

  void run(const Streams& streams, std::size_t frames) override {
    for (Group& group : groups_) {
      if constexpr (threaded) group.kernel.open_block(frames);
      run(group, streams, 0, frames, true, true);
      if constexpr (threaded) group.kernel.close_block(frames);
    }
  }

  void tune(const Training& training) override {
    for (Group& group : groups_) group.kernel.trainer().tune(training);
  }

  void use_threads([[maybe_unused]] std::size_t count, [[maybe_unused]] bool insist) override {
    if constexpr (threaded) {
      for (Group& group : groups_) group.kernel.use_threads(count, insist);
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
    traces["weights"].resize(first.kernel.trainer().layout().count());
    write_weights(first, 1, traces["weights"].data());
    if constexpr (threaded) traces["influence"] = first.kernel.influences();
  }

 private:
  static constexpr std::size_t per_kernel = is_mono<Real> ? 1 : Pack::lanes;
  static constexpr bool threaded = requires(Kernel kernel) { kernel.open_block(0); };

  struct Group {
    template <class Make>
    Group(Make& make, std::size_t first, std::size_t count, std::size_t first_weight)
        : kernel(make(first)), first(first), count(count), first_weight(first_weight) {}
    Kernel kernel;
    std::size_t first;
    std::size_t count;
    std::size_t first_weight;
  };

  /// One copy of the kernel's code serves blocks and single phases, so they cannot differ.
  HWY_NOINLINE HWY_FLATTEN void run(Group& group, const Streams streams, std::size_t begin,
                                    std::size_t end, bool predicting, bool learning) {
    const std::size_t inputs = inputs_;
    const std::size_t outputs = outputs_;
    Frame<Real> frame{nullptr, nullptr, group.first, group.count, 0};
    for (std::size_t n = begin; n < end; ++n) {
      frame.index = n;
      frame.inputs = streams.in + (n * inputs);
      if (streams.side) frame.sides = streams.side + (n * outputs);
      Real prediction = 0.0;
      if (HWY_LIKELY(predicting)) {
        if (HWY_UNLIKELY(streams.weights)) {
          write_weights(group, group.count,
                        streams.weights + (n * weight_count_) + group.first_weight);
        }
        prediction = group.kernel.predict(frame);
      }
      if (HWY_LIKELY(learning)) {
        const Real error = group.kernel.learn(frame);
        if (streams.error) frame.write(streams.error + (n * outputs), error);
      }
      // Last, because the compiler must assume that this store can change the kernel.
      if (HWY_LIKELY(predicting)) frame.write(streams.out + (n * outputs), prediction);
    }
  }

  HWY_NOINLINE static void write_weights(Group& group, std::size_t lanes, double* to) {
    const Layout layout = group.kernel.trainer().layout();
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      for (std::size_t i = 0; i < layout.count(); ++i) {
        Real weight = group.kernel.trainer().weight(i);
        *to++ = lane_of(weight, lane);
      }
    }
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

  std::size_t inputs_;
  std::size_t outputs_;
  std::size_t weight_count_ = 0;
  std::deque<Group> groups_;
};

/// A model of `Kernel(shape, training)`.
template <class Real, class Kernel, class Shape>
std::unique_ptr<Model> make_model(std::size_t inputs, std::size_t outputs, const Shape& shape,
                                  const Training& training) {
  return std::make_unique<Channels<Real, Kernel>>(
      inputs, outputs, [&](std::size_t /*first*/) HWY_ATTR { return Kernel(shape, training); });
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
