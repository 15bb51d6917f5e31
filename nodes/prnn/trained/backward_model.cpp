#include <algorithm>
#include <cmath>

#include "nodes/prnn/trained/chain.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/prnn/trained/backward_model.cpp"
#include <hwy/foreach_target.h>

#include "nodes/prnn/trained/cell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// Goes back through a chain. The sums, once used, give way to the loss's derivatives by them.
class Backward {
 public:
  Backward(Chain& chain, float* gradient)
      : chain_(chain),
        shape_(chain.network->shape),
        gradient_(gradient),
        pitch_(shape_.state_size()) {
    chain.state_slopes.assign((chain.frames + 1) * pitch_, 0);
  }

  void through_readout(std::span<const Guess> slopes) {
    const std::size_t terms = Features::terms(shape_.predictions);
    const std::size_t outputs = shape_.outputs();
    for (std::size_t n = 0; n < chain_.frames; ++n) {
      float* row = &chain_.outputs[n * outputs];
      const float* features = chain_.features + (n * Features::pitch(shape_.predictions));
      const float spread = row[terms];
      for (std::size_t i = 0; i < outputs; i += Floats::lanes) {
        store(row + i, term_gain * slopes[n].correction * load(features + i));
      }
      std::fill(row + terms, row + outputs, 0);
      row[terms] =
          slopes[n].deviation * chain_.guesses[n].deviation / std::sqrt(1 + (spread * spread));
    }
    through_affine(shape_.readout(), {&chain_.states[pitch_], pitch_}, chain_.outputs.data(),
                   &chain_.state_slopes[pitch_]);
  }

  void through_module(std::size_t module) {
    const std::size_t units = shape_.units;
    const std::size_t first = module * units;
    const Block recurrent = shape_.recurrent(module);
    const float* back = transposed(recurrent, units);
    for (std::size_t n = chain_.frames; n-- > 0;) {
      float* sums = &chain_.gates[module][n * 2 * units];
      const float* h = &chain_.states[(n * pitch_) + first];
      float* h_slope = &chain_.state_slopes[(n * pitch_) + first];
      for (std::size_t u = 0; u < units; u += Floats::lanes) {
        const Floats update = load(sums + u);
        const Floats candidate = load(sums + units + u);
        const Floats slope = load(h_slope + pitch_ + u);
        const Floats taken = slope * gate(update);
        store(h_slope + u, load(h_slope + u) + (slope - taken));
        store(sums + u, slope * (squash(candidate) - load(h + u)) * gate_slope(update));
        store(sums + units + u, taken * squash_slope(candidate));
      }
      FloatProduct{h_slope, 0, {h_slope, 0}, {sums, 0}, {back, units}, 2 * units, units}
          .compute_row();
    }
    const float* sums = chain_.gates[module].data();
    weigh(recurrent, units, {&chain_.states[first], pitch_}, sums);
    if (module == 0) {
      return through_affine(shape_.input(0),
                            {chain_.inputs.data(), Features::pitch(shape_.predictions)}, sums,
                            nullptr);
    }
    const std::size_t before = pitch_ + first - units;
    through_affine(shape_.input(module), {&chain_.states[before], pitch_}, sums,
                   &chain_.state_slopes[before]);
  }

 private:
  /// The first `rows` rows of a block, as columns. Valid until the next call.
  const float* transposed(const Block& block, std::size_t rows) {
    chain_.transposed.resize(rows * block.columns);
    const float* matrix = &chain_.network->weights[block.offset];
    for (std::size_t c = 0; c < block.columns; ++c) {
      for (std::size_t r = 0; r < rows; ++r)
        chain_.transposed[(c * rows) + r] = matrix[(r * block.columns) + c];
    }
    return chain_.transposed.data();
  }

  /// The gradient of the first `rows` rows of a block, from what it took and its outputs' slopes.
  void weigh(const Block& block, std::size_t rows, FloatProduct::Rows in,
             const float* slopes) const {
    FloatProduct{gradient_ + block.offset,
                 block.columns,
                 {},
                 {in.data, 1},
                 {slopes, block.columns},
                 chain_.frames,
                 block.columns,
                 in.pitch}
        .compute(rows);
  }

  void through_affine(const Block& block, FloatProduct::Rows in, const float* slopes,
                      float* in_slopes) {  // NOLINT(*-non-const-parameter): the product writes it
    static constexpr float one = 1;
    const std::size_t rows = block.rows - 1;
    weigh(block, rows, in, slopes);
    weigh({block.offset + (rows * block.columns), 1, block.columns}, 1, {&one, 0}, slopes);
    if (!in_slopes) return;
    FloatProduct{in_slopes,
                 pitch_,
                 {in_slopes, pitch_},
                 {slopes, block.columns},
                 {transposed(block, rows), rows},
                 block.columns,
                 rows}
        .compute(chain_.frames);
  }

  Chain& chain_;
  const TrainedNetwork::Shape& shape_;
  float* gradient_;
  std::size_t pitch_;
};

HWY_FLATTEN void differentiate_chain(Chain& chain, std::span<const Guess> slopes, float* gradient) {
  Backward backward(chain, gradient);
  backward.through_readout(slopes);
  for (std::size_t m = chain.network->shape.modules; m-- > 0;) backward.through_module(m);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

void Chain::differentiate(std::span<const Guess> slopes, std::span<float> gradient) {
  FOREFLOW_DISPATCH(differentiate_chain)(*this, slopes, gradient.data());
}

}  // namespace foreflow::dsp
#endif
