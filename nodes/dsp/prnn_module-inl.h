#if defined(FOREFLOW_DSP_PRNN_MODULE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_DSP_PRNN_MODULE_INL_H
#undef FOREFLOW_DSP_PRNN_MODULE_INL_H
#else
#define FOREFLOW_DSP_PRNN_MODULE_INL_H
#endif

#include "nodes/dsp/activation-inl.h"
#include "nodes/dsp/matrix-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The sizes of a module; `N` neurons and `P` taps, or 0 for sizes known only at run time.
template <class Real, std::size_t N, std::size_t P>
struct ModuleSizes {
  static constexpr std::size_t fixed_pitch = N == 0 ? 0 : padded<Real>(P + 1 + N);
  static constexpr std::size_t fixed_size = N * fixed_pitch;

  explicit ModuleSizes(const PrnnShape& shape)
      : neurons{shape.neurons},
        order{shape.order},
        pitch{padded<Real>(shape.columns())},
        size{shape.neurons * pitch} {}

  [[nodiscard]] HWY_INLINE std::size_t first_feedback() const { return order + 1U; }
  [[nodiscard]] Layout layout() const { return {neurons, first_feedback() + neurons, pitch}; }

  Size<N> neurons;
  Size<P> order;
  Size<fixed_pitch> pitch;  ///< of one neuron's weights
  Size<fixed_size> size;    ///< of all weights, and so of each row of sensitivities
};

/// One recurrent module with its sensitivities (real-time recurrent learning). A frame has three
/// steps. Only `join` needs the neighbour's result, and it is by far the shortest.
template <class Real, class Sizes>
class alignas(cache_line) Module {
 public:
  explicit Module(const Sizes& sizes)
      : sizes_(sizes),
        inputs_(sizes.pitch),
        sums_(sizes.neurons),
        outputs_(sizes.neurons),
        slopes_(sizes.neurons),
        feedback_(sizes.neurons * sizes.neurons),
        gradient_(sizes.size),
        rows_(sizes.neurons * sizes.size),
        next_rows_(rows_.size()) {}

  [[nodiscard]] HWY_INLINE Real output() const { return outputs_[0]; }
  /// Of the output, by every weight.
  [[nodiscard]] HWY_INLINE const Real* gradient() const { return gradient_.data(); }
  /// The derivative of the output by the first feedback input.
  [[nodiscard]] HWY_INLINE Real coupling() const { return feedback_[0]; }
  /// The first neuron's weighted sum, in octaves.
  [[nodiscard]] HWY_INLINE Real drive() const { return abs(sums_[0]); }

  /// All that does not involve the first feedback input. The taps are (samples - mean) * gain.
  /// `closed` says that this input will be the module's own last output.
  HWY_INLINE void begin(const Real* weights, const Real* samples, Pack mean, Pack gain, Pack bias, bool closed) {
    const Sizes n = sizes_;
    Real* inputs = inputs_.data();
    const auto order = static_cast<double>(n.first_feedback() - 1);
    for (std::size_t i = 0; i < n.pitch; i += stride<Real>) {
      const Pack place = places<Real>(i);
      const Pack tap = i < n.order ? (load(samples + i) - mean) * gain : Pack();
      store(inputs + i, select(place < order, tap, select(place == order, bias, 0.0)));
    }
    for (std::size_t j = 1; j < n.neurons; ++j) set_element(inputs, n.first_feedback() + j, outputs_[j]);
    for (std::size_t k = 0; k < n.neurons; ++k) sums_[k] = dot(weights + (k * n.pitch), inputs, n.pitch);

    if (closed) copy(rows_.data(), gradient_.data(), n.size);
    if (HWY_UNLIKELY(++age_ == frames_between_checks)) restrain(closed);
    Product<Real>{gradient_.data(), weights + n.first_feedback() + 1, rows_.data() + n.size,
                  n.neurons - 1U, n.size}
        .compute(1);
  }

  /// Takes the first feedback input, and its gradient if that comes from another module.
  /// Returns the output.
  HWY_INLINE Real join(const Real* weights, const Sigmoid& sigmoid, Real input, const Real* gradient) {
    const Sizes n = sizes_;
    Real output = 0.0;
    for (std::size_t k = 0; k < n.neurons; ++k) {
      const Real* row = weights + (k * n.pitch) + n.first_feedback();
      sums_[k] = mul_add(row[0] * sigmoid.octaves(), input, sums_[k] * sigmoid.octaves());
      const Real y = sigmoid(sums_[k]);
      if (k == 0) output = y;
      outputs_[k] = y;
      slopes_[k] = sigmoid.derivative(y);
      for (std::size_t j = 0; j < n.neurons; ++j) feedback_[(k * n.neurons) + j] = slopes_[k] * row[j];
    }
    set_element(inputs_.data(), n.first_feedback(), input);

    Real* own = gradient_.data();
    Real* incoming = rows_.data();
    const Real* inputs = inputs_.data();
    const Real* source = gradient ? gradient : incoming;
    const Pack slope = slopes_[0];
    const Pack through = coupling();
    for (std::size_t i = 0; i < n.size; i += stride<Real>) {
      const Pack handed = load(source + i);
      const Pack direct = i < n.pitch ? load(own + i) + load(inputs + i) : load(own + i);
      store(incoming + i, handed);
      store(own + i, mul_add(through, handed, slope * direct));
    }
    return output;
  }

  /// The sensitivities of the other neurons, which only this module's next frame needs.
  HWY_INLINE void finish() {
    const Sizes n = sizes_;
    Real* next = next_rows_.data();
    Product<Real>{next + n.size, feedback_.data() + n.neurons, rows_.data(), n.neurons, n.size}
        .compute(n.neurons - 1U);
    for (std::size_t k = 1; k < n.neurons; ++k) {
      add_scaled(next + (k * (n.size + n.pitch)), slopes_[k], inputs_.data(), n.pitch);
    }
    rows_.swap(next_rows_);
  }

  void state(Archive& archive) {
    transfer(archive, "outputs", outputs_.data(), sizes_.neurons);
    transfer(archive, "gradient", gradient_.data(), sizes_.layout());
    transfer_arrays(archive, "sensitivities", rows_.data() + sizes_.size, sizes_.neurons - 1, sizes_.layout());
    archive.counter("age", age_, frames_between_checks);
  }

 private:
  static constexpr std::size_t frames_between_checks = 32;

  /// Feedback that is not contractive lets the sensitivities explode; they then start afresh.
  HWY_NOINLINE void restrain(bool closed) {
    const std::size_t from = closed ? 0 : std::size_t{sizes_.size};
    age_ = 0;
    const auto tame = dot(rows_.data() + from, rows_.data() + from, rows_.size() - from) <= 1e24;
    if (all(tame)) return;
    for (Real& element : rows_) element = select(tame, element, 0.0);
  }

  Sizes sizes_;
  Array<Real> inputs_;
  Array<Real> sums_;
  Array<Real> outputs_;
  Array<Real> slopes_;
  Array<Real> feedback_;  ///< each neuron's feedback weights times its slope
  Array<Real> gradient_;
  Array<Real> rows_;  ///< the gradient of each feedback input
  Array<Real> next_rows_;
  std::size_t age_ = 0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
