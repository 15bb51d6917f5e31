#include "nodes/metrics/recording.hpp"

#include <algorithm>

#include "framework/node/port.hpp"

namespace foreflow {
namespace {

constexpr std::array<const char*, 2> names{"target", "error"};

double decibels(double power) {
  return 10 * std::log10(power);
}

}  // namespace

Recording::Recording(dsp::Score::Power signal, dsp::Score::Power error) : powers_{signal, error} {
  buckets_.reserve(most_buckets);
}

void Recording::Extent::merge(const Extent& other) {
  low = std::min(low, other.low);
  high = std::max(high, other.high);
  sum += other.sum;
  squares += other.squares;
}

void Recording::add(double target, double estimate) {
  if (frames_ == most_buckets * bucket_frames_) {
    for (std::size_t b = 0; b < most_buckets / 2; ++b) {
      Bucket both = buckets_[2 * b];
      for (std::size_t t = 0; t < 2; ++t) both.extents[t].merge(buckets_[(2 * b) + 1].extents[t]);
      both.count += buckets_[(2 * b) + 1].count;
      buckets_[b] = both;
    }
    buckets_.resize(most_buckets / 2);
    bucket_frames_ *= 2;
  }
  if (frames_ == buckets_.size() * bucket_frames_) buckets_.emplace_back();

  const std::array<double, 2> values{target, target - estimate};
  const bool present = !is_missing(values[1]);
  buckets_.back().count += present ? 1 : 0;
  for (std::size_t t = 0; t < 2; ++t) {
    const double x = values[t];
    traces_[t].recent[frames_ % window] = x;
    if (present) buckets_.back().extents[t].merge({x, x, x, x * x});
  }
  if (++frames_ % window != 0) return;
  for (Trace& trace : traces_) spectrum_.add_power(trace.recent, trace.total_power);
}

std::span<const double> Recording::unrolled(const Trace& trace) {
  const auto oldest = static_cast<std::ptrdiff_t>(frames_ % window);
  std::ranges::rotate_copy(trace.recent, trace.recent.begin() + oldest, unrolled_.begin());
  return std::span(unrolled_).last(std::min(frames_, window));
}

void Recording::report(Report& report) {
  if (report.detail == Report::Detail::figures) return;
  report_recent(report);
  if (report.detail == Report::Detail::whole) report_whole(report);
}

void Recording::report_recent(Report& report) {
  for (std::size_t t = 0; t < 2; ++t) {
    const std::span<const double> samples = unrolled(traces_[t]);
    report.traces[names[t]].assign(samples.begin(), samples.end());
    std::vector<double>& power = report.traces[std::string(names[t]) + "_spectrum"];
    power.resize((window / 2) + 1);
    spectrum_.add_power(samples, power);
    std::ranges::transform(power, power.begin(), decibels);
  }
}

void Recording::report_whole(Report& report) const {
  const std::size_t windows = frames_ / window;
  for (std::size_t t = 0; t < 2; ++t) {
    const std::string name = names[t];
    if (windows > 0) {
      std::ranges::transform(
          traces_[t].total_power, report.traces[name + "_spectrum"].begin(),
          [&](double sum) { return decibels(sum / static_cast<double>(windows)); });
    }
    for (const Bucket& bucket : buckets_) {
      report.traces[name + "_low"].push_back(bucket.extents[t].low);
      report.traces[name + "_high"].push_back(bucket.extents[t].high);
    }
  }
  Bucket so_far;
  for (std::size_t b = 0; b < buckets_.size(); ++b) {
    so_far.count += buckets_[b].count;
    std::array<double, 2> spread{};
    for (std::size_t t = 0; t < 2; ++t) {
      Extent& extent = so_far.extents[t];
      extent.merge(buckets_[b].extents[t]);
      const bool centred = powers_[t] == dsp::Score::Power::variance;
      spread[t] = extent.squares - (centred ? extent.sum * extent.sum / so_far.count : 0);
    }
    report.traces["frame"].push_back(static_cast<double>(b * bucket_frames_));
    report.traces["gain"].push_back(decibels(spread[0] / spread[1]));
  }
}

}  // namespace foreflow
