#include "framework/learn/adaptive.hpp"

#include "framework/threads/crew.hpp"

namespace foreflow {
namespace {

/// Copies the state of lane 0 to the lane that it names.
class FromFirstLane final : public Archive {
  void transfer(const std::string& /*name*/, std::size_t count, const Accessor& at) override {
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t spare = std::exchange(lane, 0);
      const double first = at(i);
      lane = spare;
      at(i) = first;
    }
  }
};

}  // namespace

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
          .regularization = std::max(*regularization, guarded ? 1e-6 * usual : dsp::least_power),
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
  demand.numbers += static_cast<double>(dsp::GapGuard::memory(context.rate));
  demand.nanoseconds *= static_cast<double>(channels);
  demand.numbers *= static_cast<double>(spare_lanes ? round_up(channels, most_lanes) : channels);
  return demand;
}

void Adaptive::prepare() {
  model_ = make_model({truth().width(), suits_lanes()});
  std::size_t channels = 0;
  std::size_t weights_before = 0;
  for (const auto& group : model_) {
    group->first = channels;
    group->count = std::min(group->lanes, truth().width() - channels);
    group->first_weight = weights_before;
    channels += group->count;
    weights_before += group->count * group->weight_count();
  }
  guard_ = dsp::GapGuard(truth().width(), context.rate, !sees_through_gaps());
}

void Adaptive::use_threads(std::size_t count, bool insist) {
  crew_.reset();
  if (count > 1) crew_ = std::make_unique<Crew>(count, insist);
}

void Adaptive::advance(std::size_t begin, std::size_t end, bool predicting, bool learning,
                       Crew* crew) {
  const auto data = [](const Input* port) { return port ? port->data() : nullptr; };
  const dsp::Streams streams{in.data(),
                             truth().data(),
                             data(ports_.base),
                             data(ports_.upstream),
                             out.data,
                             error.data,
                             weights.data,
                             in.parts.front().width,
                             out.width,
                             weights.width,
                             freeze};
  // When one group diverges, the others still complete the frames before that.
  std::size_t sound_end = end;
  for (const auto& group : model_) {
    sound_end = group->run(streams, begin, sound_end, predicting, learning, crew);
  }
  guard(begin, sound_end, predicting, learning);
  if (sound_end < end) fail_at(sound_end);
}

void Adaptive::guard(std::size_t begin, std::size_t end, bool predicting, bool learning) {
  if (end == begin) return;
  double* predictions = out[begin].data();
  if (!learning) return guard_.limit(predictions);
  const double* truths = truth()[begin].data();
  double* errors = error.wanted() ? error[begin].data() : nullptr;
  if (predicting) return guard_.run(truths, predictions, errors, end - begin);
  for (std::size_t c = 0; errors && guard_.is_active() && c < out.width; ++c)
    errors[c] = truths[c] - predictions[c];
  guard_.observe(truths);
}

void Adaptive::fail_at(std::size_t frame) {
  const dsp::Training settings = training();
  const bool second_order = settings.rule == dsp::Rule::gauss_newton;
  std::string advice = second_order ? "lower its 'max_variance'" : "lower its 'step'";
  if (settings.rule == dsp::Rule::nsg) advice += ", or raise its 'regularization'";
  if (second_order && settings.forgetting < 1) advice += ", or raise its 'forgetting'";
  throw FrameFault(frame, "its weights have diverged; " + advice);
}

void Adaptive::retune() {
  const dsp::Training settings = training();
  for (const auto& group : model_) group->tune(settings);
}

void Adaptive::state(Archive& archive) {
  for (const auto& group : model_) {
    for (archive.lane = 0; archive.lane < group->count; ++archive.lane) {
      archive.part(std::to_string(group->first + archive.lane), *group);
    }
    // Spare lanes would otherwise start afresh in the middle of the first channel's signal.
    FromFirstLane copier;
    for (copier.lane = group->count; copier.lane < group->lanes; ++copier.lane)
      group->state(copier);
  }
  archive.lane = 0;
  archive.part("gap", guard_);
}

void Adaptive::report(Report& report) {
  if (report.detail == Report::Detail::figures) return;
  dsp::Group& first = *model_.front();
  report.traces["weights"].resize(first.weight_count());
  first.write_weights(1, report.traces["weights"].data());
  first.describe(report.traces);
}

}  // namespace foreflow
