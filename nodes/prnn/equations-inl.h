#if defined(FOREFLOW_PRNN_EQUATIONS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_EQUATIONS_INL_H
#undef FOREFLOW_PRNN_EQUATIONS_INL_H
#else
#define FOREFLOW_PRNN_EQUATIONS_INL_H
#endif

#include "framework/simd/matrix-inl.h"
#include "nodes/prnn/activation-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

// The PRNN of Haykin and Li (IEEE Trans. Signal Processing 43, 1995), numbered as in Mandic and
// Chambers, "Toward an Optimal PRNN-Based Nonlinear Predictor", 1999. M modules of N neurons share
// the weights W. In frame n, for module i from M down to 1:
//
//   u_i = [s(n-i), ..., s(n-i-p+1), 1, y_{i+1,1}(n), y_{i,2}(n-1), ..., y_{i,N}(n-1)]       (7)
//         where module M has y_{M,1}(n-1) in place of y_{M+1,1}(n)                          (8)
//   v_i = W u_i                                                                             (6)
//   y_i = Phi(v_i)                                                                          (5)
//   e_i = s(n-i+1) - y_{i,1}                                                                (9)
//   E   = sum of lambda^(i-1) e_i^2                                                        (10)
//
// The prediction is y_{1,1}. The trainers descend E by real-time recurrent learning (Williams and
// Zipser, Neural Computation 1, 1989), which carries along the sensitivities pi_k = dy_k / dW:
//
//   pi_k = Phi'(v_k) (sum over feedback inputs j of w_{k,j} pi_j  +  u in the row of neuron k)
//
// Indices start at 0 in the code. network-inl.h chains the modules, and has (9) and (10).

/// One module. N and `Pitch`, the padded length of u, are 0 if they are known only at run time. A
/// frame has four steps, and only the two short ones in the middle need the neighbour's output.
template <class Real, std::size_t N, std::size_t Pitch>
class alignas(cache_line) Module {
 public:
  using Matrix = Layout<Real, Pitch, N>;  ///< W, and each pi_k

  /// u, v and pi_0, but for the first feedback input. The taps are (s - mean) * gain. `closed` says
  /// that this input will be the module's own last output.
  HWY_INLINE void begin(const Real* w, const Real* s, Pack mean, Pack gain, bool closed) {
    const Matrix m = matrix_;
    set_inputs(s, mean, gain);
    gather(v_.data(), [&](std::size_t k) FOREFLOW_INLINED {
      return dot(w + (k * m.pitch), u_.data(), Layout<Real, Pitch>(m.columns));
    });
    gather(first_feedback_weights_.data(),
           [&](std::size_t k) FOREFLOW_INLINED { return w[(k * m.pitch) + feedback()]; });
    if (closed) copy(pi_.data(), result_.data(), m.size());
    if (HWY_UNLIKELY(++age_ == frames_between_checks)) restrain(closed);
    Product<Real, Matrix>{result_.data(), w + feedback() + 1, pi_.data() + m.size(), m.rows - 1U, m}
        .compute();
  }

  /// y = Phi(v), given the first feedback input. Returns y_0.
  HWY_INLINE Real activate(const Sigmoid& phi, Real input) {
    const Pack guess = y()[0];  // It predicted the same sample as the input does.
    const Pack octaves = phi.octaves();
    Pack output;
    for (std::size_t k = round_up(matrix_.rows, stride<Real>); k > 0;) {
      k -= stride<Real>;
      output =
          phi(load(&v_[k]) * octaves, load(&first_feedback_weights_[k]) * octaves, input, guess);
      store(y() + k, output);
      store(&phi_prime_[k], phi.derivative(output));
    }
    set_input(0, input);
    return first_element<Real>(output);
  }

  /// Completes pi_0, given that input's sensitivities if it comes from another module.
  HWY_INLINE void differentiate(const Real* w, const Real* input_pi) {
    const Matrix m = matrix_;
    for (std::size_t k = 0; k < m.rows; ++k) {
      const Real* row = w + (k * m.pitch) + feedback();
      const Real slope = phi_prime_[k];
      for (std::size_t j = 0; j < m.rows; ++j) jacobian_[(k * m.rows) + j] = slope * row[j];
    }
    Real* own = result_.data();
    Real* kept = pi_.data();
    const Real* u = u_.data();
    const Real* source = input_pi ? input_pi : kept;
    const Pack slope = phi_prime_[0];
    const Pack through = influence();
    for (std::size_t i = 0; i < m.size(); i += stride<Real>) {
      const Pack incoming = load(source + i);
      const Pack rest = i < m.pitch ? load(own + i) + load(u + i) : load(own + i);
      store(kept + i, incoming);
      store(own + i, mul_add(through, incoming, slope * rest));
    }
  }

  /// The other pi_k, which only this module's next frame needs. This is the O(N^4) part.
  HWY_INLINE void finish() {
    const Matrix m = matrix_;
    Real* next = next_pi_.data();
    Product<Real, Matrix>{next + m.size(), jacobian_.data() + m.rows, pi_.data(), m.rows, m}
        .compute(m.rows - 1U);
    for (std::size_t k = 1; k < m.rows; ++k) {
      add_scaled(next + (k * (m.size() + m.pitch)), phi_prime_[k], u_.data(), m.pitch);
    }
    if constexpr (N == 0) {
      pi_.swap(next_pi_);
    } else {
      copy(pi_.data() + m.size(), next + m.size(), pi_.size() - m.size());
    }
  }

  Module(const PrnnShape& shape, double bias)
      : matrix_(shape.columns(), shape.neurons),
        order_{shape.order},
        taps_(matrix_.pitch),
        bias_(matrix_.pitch),
        u_(matrix_.pitch),
        v_(padded<Real>(shape.neurons)),
        first_feedback_weights_(v_.size()),
        phi_prime_(v_.size()),
        jacobian_(shape.neurons * shape.neurons),
        result_(matrix_.size() + v_.size()),
        pi_(shape.neurons * matrix_.size()),
        next_pi_(pi_.size()) {
    std::fill_n(taps_.begin(), shape.order, 1.0);
    bias_[order_] = bias;
    for (std::size_t j = 0; is_small && j < N; ++j)
      feedback_places_[(j * Pitch) + feedback() + j] = 1;
  }

  /// pi_0, followed by y.
  [[nodiscard]] HWY_INLINE const Real* result() const { return result_.data(); }
  [[nodiscard]] HWY_INLINE Real output() const { return result_[matrix_.size()]; }
  /// The derivative of the output by the first feedback input: one factor of (15).
  [[nodiscard]] HWY_INLINE Real influence() const { return jacobian_[0]; }
  /// The size of v_0, but for that input.
  [[nodiscard]] HWY_INLINE Real drive() const { return abs(v_[0]); }

  void state(Archive& archive) {
    transfer(archive, "outputs", y(), matrix_.rows);
    transfer(archive, "gradient", result_.data(), matrix_);
    transfer(archive, "sensitivities", pi_.data() + matrix_.size(), matrix_, matrix_.rows - 1);
    archive.counter("age", age_, frames_between_checks);
  }

 private:
  static constexpr std::size_t frames_between_checks = 32;  // of pi, each a pass over all of it

  /// Then a pack is loaded too soon to wait for single stores, and is put together in registers.
  static constexpr bool is_small = N != 0 && is_mono<Real>;

  HWY_INLINE Real* y() { return result_.data() + matrix_.size(); }
  /// The place in u of the first feedback input.
  [[nodiscard]] HWY_INLINE std::size_t feedback() const { return order_ + 1U; }

  /// All but the first feedback input, which is left at 0.
  HWY_INLINE void set_inputs(const Real* s, Pack mean, Pack gain) {
    const Matrix m = matrix_;
    for (std::size_t i = 0; i < m.pitch; i += stride<Real>) {
      Pack u = load(&bias_[i]);
      if constexpr (is_mono<Real>) {
        u = mul_add((load(s + (i < order_ ? i : 0)) - mean) * gain, load(&taps_[i]), u);
      } else if (i < order_) {
        u = (s[i] - mean) * gain;
      }
      for (std::size_t j = 1; is_small && j < N; ++j) u = mul_add(place_of(j, i), y()[j], u);
      store(&u_[i], u);
    }
    for (std::size_t j = 1; !is_small && j < m.rows; ++j) set_input(j, y()[j]);
  }

  HWY_INLINE void set_input(std::size_t j, Real value) {
    if constexpr (is_small) {
      for (std::size_t i = 0; i < Pitch; i += stride<Real>) {
        store(&u_[i], mul_add(place_of(j, i), value, load(&u_[i])));
      }
    } else {
      u_[feedback() + j] = value;
    }
  }

  /// For the pack of u that starts at i: 1 where feedback input j is.
  [[nodiscard]] HWY_INLINE Pack place_of(std::size_t j, std::size_t i) const {
    return load(&feedback_places_[(j * Pitch) + i]);
  }

  /// Sets `array[k]` to `value(k)` for each neuron.
  template <class Value>
  HWY_INLINE void gather(Real* array, Value value) {
    for (std::size_t k = 0; k < matrix_.rows; k += is_small ? stride<Real> : 1) {
      if constexpr (is_small) {
        Pack pack = value(k);
        constexpr std::size_t lanes = std::min(N, Pack::lanes);
        FOREFLOW_UNROLL for (std::size_t lane = 1; lane < lanes; ++lane) {
          if (k + lane < N)
            pack = select(places<Real>(0) == static_cast<double>(lane), value(k + lane), pack);
        }
        store(array + k, pack);
      } else {
        array[k] = value(k);
      }
    }
  }

  /// Feedback that is not contractive lets the sensitivities explode. They start afresh at a length
  /// of 1e12, far above any that is of use and far below overflow.
  FOREFLOW_APART void restrain(bool closed) {
    const std::size_t first = closed ? 0 : 1;
    const Real* pi = pi_.data() + (first * matrix_.size());
    const Layout<Real, Pitch, 0> rows(matrix_.columns, (matrix_.rows - first) * matrix_.rows);
    age_ = 0;
    const auto tame = dot(pi, pi, rows) <= 1e24;
    if (all(tame)) return;
    for (Real& element : pi_) element = select(tame, element, 0.0);
  }

  Matrix matrix_;
  Size<is_mono<Real> || Pitch == 0 ? 0 : Pitch - N - 1> order_;  ///< Lanes have no padding.
  Buffer<Real, Pitch> taps_;                                     ///< 1 for each in u
  Buffer<Real, Pitch> bias_;                                     ///< in its place
  alignas(cache_line) std::array<double, N * Pitch> feedback_places_{};
  Buffer<Real, Pitch> u_;
  Buffer<Real, padded<Real>(N)> v_;
  Buffer<Real, padded<Real>(N)> first_feedback_weights_;
  Buffer<Real, padded<Real>(N)> phi_prime_;
  Buffer<Real, N * N> jacobian_;  ///< dy_k by feedback input j
  Buffer<Real, (N * Pitch) + padded<Real>(N)> result_;
  Buffer<Real, N * N * Pitch> pi_;  ///< of each feedback input
  Buffer<Real, N * N * Pitch> next_pi_;
  std::size_t age_ = 0;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
