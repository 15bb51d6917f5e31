#include "framework/learn/adaptive.hpp"

#include "framework/threads/crew.hpp"

namespace foreflow {

Demand training_demand(dsp::Rule rule, double weights, double terms) {
  if (rule != dsp::Rule::gauss_newton) return {terms * (2 + (0.08 * weights)), 2 * weights};
  return {terms * (12 + (0.06 * weights * weights)), (weights + 8) * (weights + 8)};
}

dsp::Training nsg_training(double step, Number& regularization, double usual, double leakage,
                           bool scaled) {
  // After a silence the gradient is next to nothing while the error is not, and their ratio would
  // wreck the weights. Without scaling the units are the user's, and so is any tiny regularization.
  const bool guarded = regularization.default_to(usual) == 0 || scaled;
  return {.rule = dsp::Rule::nsg,
          .step = step,
          .regularization = regularization,
          .least_energy = guarded ? 1e-6 * usual : dsp::least_power,
          .leakage = leakage};
}

Adaptive::Adaptive(std::string_view input_help, Phase input_phase, Ports ports)
    : in(this, "in", input_help, {.phase = input_phase}), ports_(ports) {}

Adaptive::~Adaptive() = default;

void Adaptive::check() const {
  for (const Input* port : {ports_.base, ports_.upstream}) {
    if (port && port->wired()) require_same_width(*port, in);
  }
}

Demand Adaptive::demand() const {
  constexpr std::size_t most_lanes = 8;
  const std::size_t channels = truth().width();
  const bool spare_lanes = channels > 1 && suits_lanes();
  Demand demand = channel_demand();
  demand.nanoseconds *= static_cast<double>(channels);
  demand.numbers *= static_cast<double>(spare_lanes ? round_up(channels, most_lanes) : channels);
  return demand;
}

void Adaptive::prepare() {
  model_ = make_model({in.width(), truth().width(), suits_lanes()});
}

void Adaptive::use_threads(std::size_t count, bool insist) {
  crew_.reset();
  if (count > 1) crew_ = std::make_unique<Crew>(count, insist);
}

inline dsp::Streams Adaptive::streams() const {
  const auto data = [](const Input* port) { return port ? port->data() : nullptr; };
  return {in.data(), truth().data(), data(ports_.base), data(ports_.upstream),
          out.data,  error.data,     weights.data,      freeze};
}

void Adaptive::predict(std::size_t n) {
  if (!model_->predict(streams(), n)) fail_at(n);
}

void Adaptive::learn(std::size_t n) {
  model_->learn(streams(), n);
}

void Adaptive::run(std::size_t frames) {
  const std::size_t completed = model_->run(streams(), frames, crew_.get());
  if (completed < frames) fail_at(completed);
}

void Adaptive::fail_at(std::size_t frame) {
  const dsp::Training settings = training();
  const bool second_order = settings.rule == dsp::Rule::gauss_newton;
  std::string advice = second_order ? "lower its 'max_variance'" : "lower its 'step'";
  if (settings.rule == dsp::Rule::nsg) advice += ", or raise its 'regularization'";
  if (second_order && settings.forgetting < 1) advice += ", or raise its 'forgetting'";
  throw FrameFault(frame, "its weights have diverged; " + advice);
}

void Adaptive::report(Report& report) {
  if (report.detail != Report::Detail::figures) model_->describe(report.traces);
}

}  // namespace foreflow
