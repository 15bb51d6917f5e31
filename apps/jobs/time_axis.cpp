#include "apps/jobs/time_axis.hpp"

namespace foreflow::jobs {

using table::Instant;

void TimeAxis::follow(table::Labels& labels, const Environment& environment) {
  queue_ = labels.subscribe(table::Labels::Want::moment, environment);
  title_ = labels.stamp_header.substr(0, labels.stamp_header.rfind(','));
}

void TimeAxis::advance(std::size_t first_frame, std::size_t frames) {
  for (frame_ = first_frame; queue_ && frame_ < first_frame + frames; ++frame_) {
    take(queue_->pop().moment);
  }
}

void TimeAxis::take(std::shared_ptr<const table::Moment> moment) {
  const std::optional<Instant> instant =
      moment && moment->rows_since == 0 ? moment->instant : std::nullopt;
  if (!instant) return step_on();
  moment_ = std::move(moment);
  add(*instant);
}

void TimeAxis::extend(std::size_t frames) {
  if (!moment_ || moment_->stamps_ahead(1).front().empty()) return;
  last_.value -= moment_->lateness;
  for (const std::size_t end = frame_ + frames; frame_ < end; ++frame_) step_on();
}

/// For a frame with no time of its own.
void TimeAxis::step_on() {
  if (!moment_) return;
  if (const auto& grid = moment_->grid) add(grid->next(last_));
}

void TimeAxis::add(const Instant& instant) {
  if (instant.kind == Instant::Kind::time_of_day && !knots_.empty())
    midnights_ += table::seconds_a_day *
                  std::max(0.0, std::round((last_.value - instant.value) / table::seconds_a_day));
  last_ = instant;
  const Knot knot{static_cast<double>(frame_), instant.value + instant.zone + midnights_};
  if (knots_.size() >= 2) {
    const Knot& from = knots_.end()[-2];
    const Knot& to = knots_.back();
    const double pace = (to.time - from.time) / (to.frame - from.frame);
    const double miss = knot.time - to.time - (pace * (knot.frame - to.frame));
    const double rounding = (1e-9 * std::abs(pace)) + (4e-16 * std::abs(knot.time));
    if (std::abs(miss) <= rounding || to.frame - from.frame < spacing_) knots_.pop_back();
  }
  if (knots_.size() >= most_knots_) {
    for (std::size_t i = 0; i < most_knots_ / 2; ++i) knots_[i] = knots_[2 * i];
    knots_.resize(most_knots_ / 2);
    spacing_ *= 2;
  }
  knots_.push_back(knot);
}

std::string_view TimeAxis::kind() const {
  if (last_.kind == Instant::Kind::number) return "number";
  if (last_.kind == Instant::Kind::time_of_day) return "time of day";
  const double wrap = moment_ ? moment_->instant.value_or(Instant()).wrap : 0;
  return wrap > 0 && wrap < 400 * table::seconds_a_day ? "day of year" : "date";
}

}  // namespace foreflow::jobs
