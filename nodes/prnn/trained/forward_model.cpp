#include <algorithm>
#include <cmath>

#include "nodes/prnn/trained/chain.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/prnn/trained/forward_model.cpp"
#include <hwy/foreach_target.h>

#include "nodes/prnn/trained/cell-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// out = in * the block + its last row.
// NOLINTNEXTLINE(*-non-const-parameter): the product writes it
void affine(const Chain& chain, const Block& block, FloatProduct::Rows in, float* out) {
  const float* matrix = &chain.network->weights[block.offset];
  const std::size_t depth = block.rows - 1;
  FloatProduct{out,          block.columns,           {matrix + (depth * block.columns), 0},
               in,           {matrix, block.columns}, depth,
               block.columns}
      .compute(chain.frames);
}

/// The update gate RNN (Collins, Sohl-Dickstein and Sussillo, 2017), which is a GRU with no reset:
///   h += gate(Wg x + Ug h) (squash(Wc x + Uc h) - h)
HWY_FLATTEN void advance_module(Chain& chain, std::size_t module, float* state) {
  const TrainedNetwork::Shape& shape = chain.network->shape;
  const std::size_t units = shape.units;
  const std::size_t pitch = shape.state_size();
  float* h = &chain.states[module * units];
  float* sums = chain.gates[module].data();
  if (module == 0) {
    const std::size_t width = Features::pitch(shape.predictions);
    for (std::size_t i = 0; i < chain.frames * width; i += Floats::lanes) {
      const Floats x = load(chain.features + i);
      store(&chain.inputs[i], x / mul_add(abs(x), 0.25F, 1.0F));
    }
    affine(chain, shape.input(0), {chain.inputs.data(), width}, sums);
  } else {
    affine(chain, shape.input(module), {h - units + pitch, pitch}, sums);
  }

  const float* recurrent = &chain.network->weights[shape.recurrent(module).offset];
  std::copy_n(state, units, h);
  for (std::size_t n = 0; n < chain.frames; ++n, h += pitch, sums += 2 * units) {
    FloatProduct{sums, 0, {sums, 0}, {h, 0}, {recurrent, 2 * units}, units, 2 * units}
        .compute_row();
    for (std::size_t u = 0; u < units; u += Floats::lanes) {
      const Floats before = load(h + u);
      const Floats candidate = squash(load(sums + units + u));
      store(h + pitch + u, mul_add(gate(load(sums + u)), candidate - before, before));
    }
  }
  std::copy_n(h, units, state);
}

HWY_FLATTEN void read_out_chain(Chain& chain) {
  const TrainedNetwork::Shape& shape = chain.network->shape;
  const std::size_t terms = Features::terms(shape.predictions);
  const std::size_t outputs = shape.outputs();
  affine(chain, shape.readout(), {&chain.states[shape.state_size()], shape.state_size()},
         chain.outputs.data());
  for (std::size_t n = 0; n < chain.frames; ++n) {
    const float* row = &chain.outputs[n * outputs];
    const float spread = row[terms];
    const float root = std::sqrt(1 + (spread * spread));
    chain.guesses[n] = {
        term_gain * dot(row, chain.features + (n * Features::pitch(shape.predictions)), terms),
        spread < 0 ? 1 / (root - spread) : root + spread};  // exp(asinh)
  }
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Chain::Chain(const TrainedNetwork& network, std::size_t most_frames)
    : network(&network),
      inputs(most_frames * Features::pitch(network.shape.predictions)),
      gates(network.shape.modules, Rows(most_frames * 2 * network.shape.units)),

      states((most_frames + 1) * network.shape.state_size()),
      outputs(most_frames * network.shape.outputs()),
      guesses(most_frames) {}

void Chain::advance(std::size_t module, std::span<float> state) {
  FOREFLOW_DISPATCH(advance_module)(*this, module, &state[module * network->shape.units]);
}

void Chain::read_out() {
  FOREFLOW_DISPATCH(read_out_chain)(*this);
}

}  // namespace foreflow::dsp
#endif
