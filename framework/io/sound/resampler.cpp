#include "framework/io/sound/resampler.hpp"

#include <soxr.h>

#include <algorithm>

#include "framework/io/frame_reader.hpp"
#include "framework/node/port.hpp"

namespace foreflow::io {
namespace {

constexpr std::size_t chunk_frames = 1024;

class ResampledReader final : public FrameReader {
 public:
  ResampledReader(std::unique_ptr<FrameReader> original, double new_rate)
      : original_(std::move(original)),
        resampler_(original_->rate, new_rate, original_->channels),
        buffer_(chunk_frames * original_->channels) {
    channels = original_->channels;
    rate = new_rate;
    precision = original_->precision;
    piped = original_->piped;
    if (const auto count = original_->frames) {
      frames = static_cast<std::size_t>(static_cast<double>(*count) * rate / original_->rate);
    }
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    while (ready_.empty()) {
      ready_ = resampler_.convert(unread_, ended_);
      if (!ready_.empty() || !unread_.empty()) continue;
      if (failure_) std::rethrow_exception(failure_);
      if (ended_) return 0;
      std::optional<std::size_t> count = 0;
      try {
        count = original_->read(buffer_);
      } catch (const Error&) {
        failure_ = std::current_exception();  // What the resampler holds is still good.
      }
      if (!count) return std::nullopt;
      ended_ = *count == 0;
      unread_ = {buffer_.data(), *count * channels};
    }
    const std::size_t count = std::min(ready_.size(), samples.size());
    std::copy_n(ready_.begin(), count, samples.begin());
    ready_ = ready_.subspan(count);
    return count / channels;
  }

  [[nodiscard]] std::string warning() const override { return original_->warning(); }

 private:
  std::unique_ptr<FrameReader> original_;
  Resampler resampler_;
  std::vector<double> buffer_;
  std::span<const double> unread_;
  std::span<const double> ready_;
  std::exception_ptr failure_;
  bool ended_ = false;
};

}  // namespace

void check_resampling(double from, double to, std::size_t channels, const Location& where) {
  constexpr double most_ratio = 256;
  constexpr std::size_t most_channels = 256;
  if (from == to || (std::max(from / to, to / from) <= most_ratio && channels <= most_channels)) {
    return;
  }
  refuse(where,
         "cannot convert {} channels from {} Hz to {} Hz; the limits are {} channels and a "
         "factor of {}",
         channels, from, to, most_channels, most_ratio);
}

Resampler::Resampler(double from, double to, std::size_t channels)
    : soxr_(nullptr, soxr_delete), channels_(channels), in_(chunk_frames * channels), out_(in_) {
  const soxr_io_spec_t doubles = soxr_io_spec(SOXR_FLOAT64_I, SOXR_FLOAT64_I);
  const soxr_quality_spec_t quality = soxr_quality_spec(SOXR_HQ, SOXR_DOUBLE_PRECISION);
  soxr_error_t error = nullptr;
  soxr_.reset(
      soxr_create(from, to, static_cast<unsigned>(channels), &error, &doubles, &quality, nullptr));
  if (error) fail("cannot convert from {} Hz to {} Hz: {}", from, to, error);
}

std::span<const double> Resampler::convert(std::span<const double>& in, bool last) {
  const std::size_t offered = std::min(in.size(), in_.size());
  std::ranges::replace_copy_if(in.first(offered), in_.begin(), is_missing, 0.0);
  std::size_t taken = 0;
  std::size_t made = 0;
  if (const soxr_error_t error =
          soxr_process(soxr_.get(), last && in.empty() ? nullptr : in_.data(), offered / channels_,
                       &taken, out_.data(), chunk_frames, &made)) {
    fail("cannot convert the sample rate: {}", error);
  }
  in = in.subspan(taken * channels_);
  return {out_.data(), made * channels_};
}

double Resampler::held_frames() const {
  return soxr_delay(soxr_.get());
}

std::unique_ptr<FrameReader> resampled(std::unique_ptr<FrameReader> reader, double rate) {
  if (reader->rate == rate) return reader;
  return std::make_unique<ResampledReader>(std::move(reader), rate);
}

}  // namespace foreflow::io
