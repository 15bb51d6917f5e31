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
          .regularization = std::max(*regularization, guarded ? 1e-6 * usual : dsp::least_power),
          .leakage = leakage};
}

Adaptive::Adaptive(std::string_view input_help, Phase input_phase, Ports ports)
    : in(this, "in", input_help, {.phase = input_phase}), ports_(ports) {}

Adaptive::~Adaptive() {
  disband();
}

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
  dsp::deal_channels(model_, truth().width());
  if (is_in_gang()) gang_->take(member_);
  guard_ = dsp::GapGuard(truth().width(), context.rate, !sees_through_gaps());
}

void Adaptive::use_threads(std::size_t count, bool insist) {
  crew_.reset();
  if (count > 1) crew_ = std::make_unique<Crew>(count, insist);
}

bool Adaptive::suits_gang() const {
  return channelwise() && in.width() == 1 && suits_lanes();
}

void Adaptive::form_gang(std::span<Node* const> twins) {
  twins_.clear();
  std::vector<const dsp::Model*> models;
  for (Node* node : twins) {
    const Adaptive& twin = *twins_.emplace_back(&dynamic_cast<Adaptive&>(*node));
    if (twin.weights.wanted() || twin.crew_) return;
    models.push_back(&twin.model_);
  }
  dsp::Model lanes = make_model({twins.size(), true});
  if (lanes.front()->lanes == 1) return;
  const auto gang = std::make_shared<dsp::Gang>(std::move(lanes), std::move(models), in.width());
  for (std::size_t i = 0; i < twins_.size(); ++i) {
    twins_[i]->gang_ = gang;
    twins_[i]->member_ = i;
  }
}

void Adaptive::disband() {
  if (gang_) gang_->disband();
}

dsp::Streams Adaptive::streams() const {
  const auto data = [](const Input* port) { return port ? port->data() : nullptr; };
  return {in.data(),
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
}

void Adaptive::run(std::size_t frames) {
  if (!is_in_gang()) return advance(0, frames, true, true, crew_.get());
  if (member_ == 0) {
    for (const Adaptive* twin : twins_) gang_->streams[twin->member_] = twin->streams();
    gang_->run(frames);
    for (Adaptive* twin : twins_) twin->guard(0, gang_->reached, true, true);
  }
  if (gang_->reached < frames && gang_->diverged == member_) fail_at(gang_->reached);
}

void Adaptive::advance(std::size_t begin, std::size_t end, bool predicting, bool learning,
                       Crew* crew) {
  const dsp::Streams block = streams();
  // When one group diverges, the others still complete the frames before that.
  std::size_t sound_end = end;
  for (const auto& group : model_) {
    sound_end = group->run(block, begin, sound_end, predicting, learning, crew);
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
  if (gang_) gang_->tune(settings);
}

void Adaptive::state(Archive& archive) {
  if (is_in_gang()) gang_->hand_back(member_);
  for (const auto& group : model_) {
    for (archive.lane = 0; archive.lane < group->count; ++archive.lane) {
      archive.part(std::to_string(group->first + archive.lane), *group);
    }
    dsp::fill_spare_lanes(*group);
  }
  if (is_in_gang()) gang_->take(member_);
  archive.lane = 0;
  archive.part("gap", guard_);
}

void Adaptive::report(Report& report) {
  if (report.detail == Report::Detail::figures) return;
  if (is_in_gang()) gang_->hand_back(member_);
  dsp::Group& first = *model_.front();
  report.traces["weights"].resize(first.weight_count());
  first.write_weights(1, report.traces["weights"].data());
  first.describe(report.traces);
}

}  // namespace foreflow
