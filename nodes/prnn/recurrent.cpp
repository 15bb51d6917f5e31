#include "nodes/prnn/recurrent.hpp"

#include "framework/base/aligned.hpp"
#include "framework/simd/random.hpp"

namespace foreflow {

dsp::PrnnShape Recurrent::shape() const {
  dsp::PrnnShape shape{.neurons = neurons,
                       .order = order,
                       .activation = activation.as<dsp::Activation>(),
                       .slope = slope,
                       .memory = scaling.memory(),
                       .amplitude = amplitude,
                       .pretrain_samples = pretrain_samples,
                       .pretrain_epochs = pretrain_epochs,
                       .pretrain_rate = pretrain_rate};
  complete(shape);
  return shape;
}

void Recurrent::check() const {
  Adaptive::check();
  const std::size_t columns = shape().columns();
  const bool rows_fit = initial.columns() == columns || initial.columns() == 0;
  if (!initial.given() || (rows_fit && initial->size() == neurons * columns)) return;
  refuse(
      initial.where(),
      "'weights' has the wrong shape; give {} rows, one for each neuron, of {} numbers: {} taps, "
      "the bias and {} for the feedback",
      *neurons, columns, *order, *neurons);
}

Demand Recurrent::channel_demand() const {
  const dsp::PrnnShape network = shape();
  const auto modules = static_cast<double>(network.modules);
  const auto n = static_cast<double>(network.neurons);
  const double size = n * static_cast<double>(round_up(network.columns(), 8));
  const Demand training = training_demand(trainer.rule(), size, modules);
  const double module_ns = modules * (14 + (3 * n) + (0.016 * n * n * size));
  const double copies = network.pretrain_samples > 0 ? 3 : 1;
  const double numbers = (copies * modules * ((((2 * n) + 2) * size) + 10'000)) + training.numbers +
                         1000 + (2 * static_cast<double>(network.pretrain_samples + network.lag));
  // Only the modules are shared among threads, so that helps only where they are most of the work.
  const bool divisible = module_ns > training.nanoseconds / 2;
  return {.nanoseconds = module_ns + training.nanoseconds,
          .numbers = numbers,
          .threads = network.modules,
          .divisible_nanoseconds = divisible ? module_ns : 0};
}

/// The defaults are empirical (docs/accuracy.md), in units that hold at any size and slope.
dsp::Training Recurrent::training() {
  const dsp::PrnnShape network = shape();
  const auto modules = static_cast<double>(network.modules);
  const auto columns = static_cast<double>(network.columns());
  const double steepness = network.activation == dsp::Activation::tanh ? *slope : slope / 4;
  // The usual square of one element of a gradient.
  const double unit = steepness * steepness * (scaling.is_on() ? amplitude * amplitude : 0.1);
  const double memory = std::max(is_audio(context.rate) ? 100.0 : 1000.0, 5 * columns);
  dsp::Training training =
      trainer.training({.sg_step = 0.25 / (modules * std::max(columns, 16.0) * unit),
                        .nsg_step = 0.5,
                        .nsg_regularization = 0.3 * modules * columns * unit,
                        .forgetting = 1 - (1 / memory),
                        .regularization = 3 * unit,
                        .max_variance = 1000 / unit},
                       scaling.is_on());
  if (scaling.is_on()) {
    // The recurrent state was made by earlier weights, so those that shape it must move slowly.
    training.free_weights = network.order + 1;
    training.lesser_variance =
        std::min(training.max_variance, (is_audio(context.rate) ? 1e-3 : 1) / unit);
  }
  return training;
}

dsp::Model Recurrent::make_model(dsp::Channels channels) {
  dsp::PrnnShape network = shape();
  // Small enough to start each neuron in the straight part of its activation.
  const double spread = 0.2 / std::sqrt(static_cast<double>(network.columns()));
  network.weights =
      initial.given() ? *initial : dsp::normal_numbers(neurons * network.columns(), spread, seed);
  return dsp::make_prnn(channels, network, training());
}

void Recurrent::report(Report& report) {
  Adaptive::report(report);
  trainer.warn_of_unused(report, pretrain_samples > 0);
}

}  // namespace foreflow
