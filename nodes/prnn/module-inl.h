#if defined(FOREFLOW_PRNN_MODULE_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_MODULE_INL_H
#undef FOREFLOW_PRNN_MODULE_INL_H
#else
#define FOREFLOW_PRNN_MODULE_INL_H
#endif

#include "framework/simd/matrix-inl.h"
#include "nodes/prnn/activation-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// The sizes of a module; `N` neurons and `P` taps, or 0 for sizes known only at run time.
template <class Real, std::size_t N, std::size_t P>
struct ModuleSizes {
  static constexpr std::size_t fixed_neurons = N;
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

/// One recurrent module with its sensitivities (real-time recurrent learning). A frame has four
/// steps. Only `fire` and `differentiate` need the neighbour's result, and they are the short ones.
template <class Real, class Sizes>
class alignas(cache_line) Module {
 public:
  explicit Module(const Sizes& sizes)
      : sizes_(sizes),
        inputs_(sizes.pitch),
        sums_(padded<Real>(sizes.neurons)),
        couplings_(sums_.size()),
        outputs_(sums_.size()),
        slopes_(sums_.size()),
        feedback_(sizes.neurons * sizes.neurons),
        gradient_(sizes.size + granule<Real>),
        rows_(sizes.neurons * sizes.size),
        next_rows_(rows_.size()) {}

  [[nodiscard]] HWY_INLINE Real output() const { return outputs_[0]; }
  /// Of the output, by every weight.
  [[nodiscard]] HWY_INLINE const Real* gradient() const { return gradient_.data(); }
  /// The gradient, followed by the output.
  const Real* result() {
    gradient_[sizes_.size] = output();
    return gradient();
  }
  /// The derivative of the output by the first feedback input.
  [[nodiscard]] HWY_INLINE Real coupling() const { return feedback_[0]; }
  /// The first neuron's weighted sum, but for that input.
  [[nodiscard]] HWY_INLINE Real drive() const { return abs(sums_[0]); }

  /// All that does not involve the first feedback input. The taps are (samples - mean) * gain.
  /// `closed` says that this input will be the module's own last output.
  HWY_INLINE void begin(const Real* weights, const Real* samples, Pack mean, Pack gain, Pack bias,
                        bool closed) {
    const Sizes n = sizes_;
    Real* inputs = inputs_.data();
    const auto order = static_cast<double>(n.first_feedback() - 1);
    for (std::size_t i = 0; i < n.pitch; i += stride<Real>) {
      const Pack place = places<Real>(i);
      const Pack tap = i < n.order ? (load(samples + i) - mean) * gain : Pack();
      store(inputs + i, select(place < order, tap, select(place == order, bias, 0.0)));
    }
    for (std::size_t j = 1; j < n.neurons; ++j) put(inputs, n.first_feedback() + j, outputs_[j]);
    for (std::size_t k = 0; N != 0 && k < N; k += stride<Real>) {
      store(&sums_[k], Pack());
      store(&couplings_[k], Pack());
    }
    for (std::size_t k = 0; k < n.neurons; ++k) {
      const Real* row = weights + (k * n.pitch);
      put(sums_.data(), k, dot(row, inputs, n.pitch));
      put(couplings_.data(), k, row[n.first_feedback()]);
    }

    if (closed) copy(rows_.data(), gradient_.data(), n.size);
    if (HWY_UNLIKELY(++age_ == frames_between_checks)) restrain(closed);
    Product<Real>{gradient_.data(), weights + n.first_feedback() + 1, rows_.data() + n.size,
                  n.neurons - 1U, n.size}
        .compute(1);
  }

  /// Takes the first feedback input, and returns the output.
  HWY_INLINE Real fire(const Sigmoid& sigmoid, Real input) {
    const Pack guess = outputs_[0];  // It predicted the same sample as the input does.
    const Pack octaves = sigmoid.octaves();
    Pack y;
    for (std::size_t k = round_up(sizes_.neurons, stride<Real>); k > 0;) {
      k -= stride<Real>;
      y = sigmoid(load(&sums_[k]) * octaves, load(&couplings_[k]) * octaves, input, guess);
      store(&outputs_[k], y);
      store(&slopes_[k], sigmoid.derivative(y));
    }
    put(inputs_.data(), sizes_.first_feedback(), input);
    return first_element<Real>(y);
  }

  /// Works out the output's gradient, given that input's if it comes from another module.
  HWY_INLINE void differentiate(const Real* weights, const Real* gradient) {
    const Sizes n = sizes_;
    for (std::size_t k = 0; k < n.neurons; ++k) {
      const Real* row = weights + (k * n.pitch) + n.first_feedback();
      const Real slope = slopes_[k];
      for (std::size_t j = 0; j < n.neurons; ++j) feedback_[(k * n.neurons) + j] = slope * row[j];
    }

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
    if constexpr (N == 0) {
      rows_.swap(next_rows_);
    } else {
      copy(rows_.data() + n.size, next + n.size, rows_.size() - n.size);
    }
  }

  void state(Archive& archive) {
    transfer(archive, "outputs", outputs_.data(), sizes_.neurons);
    transfer(archive, "gradient", gradient_.data(), sizes_.layout());
    transfer_arrays(archive, "sensitivities", rows_.data() + sizes_.size, sizes_.neurons - 1,
                    sizes_.layout());
    archive.counter("age", age_, frames_between_checks);
  }

 private:
  static constexpr std::size_t N = Sizes::fixed_neurons;
  static constexpr std::size_t frames_between_checks = 32;

  /// In a small module, a pack is loaded too soon after its elements are stored to wait for them.
  HWY_INLINE static void put(Real* array, std::size_t i, Real value) {
    if constexpr (N == 0) {
      array[i] = value;
    } else {
      set_element(array, i, value);
    }
  }

  /// Feedback that is not contractive lets the sensitivities explode; they then start afresh.
  HWY_NOINLINE void restrain(bool closed) {
    const std::size_t from = closed ? 0 : std::size_t{sizes_.size};
    age_ = 0;
    const auto tame = dot(rows_.data() + from, rows_.data() + from, rows_.size() - from) <= 1e24;
    if (all(tame)) return;
    for (Real& element : rows_) element = select(tame, element, 0.0);
  }

  Sizes sizes_;
  Buffer<Real, Sizes::fixed_pitch> inputs_;
  Buffer<Real, padded<Real>(N)> sums_;
  Buffer<Real, padded<Real>(N)> couplings_;  ///< each neuron's weight on the first feedback input
  Buffer<Real, padded<Real>(N)> outputs_;
  Buffer<Real, padded<Real>(N)> slopes_;
  Buffer<Real, N * N> feedback_;  ///< each neuron's feedback weights times its slope
  Buffer<Real, N == 0 ? 0 : Sizes::fixed_size + granule<Real>> gradient_;
  Buffer<Real, N * Sizes::fixed_size> rows_;  ///< the gradient of each feedback input
  Buffer<Real, N * Sizes::fixed_size> next_rows_;
  std::size_t age_ = 0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
