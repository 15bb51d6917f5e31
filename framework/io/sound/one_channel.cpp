#include <algorithm>

#include "framework/io/frame_reader.hpp"

namespace foreflow::io {
namespace {

class OneChannel final : public FrameReader {
 public:
  OneChannel(std::unique_ptr<FrameReader> all, std::size_t channel)
      : all_(std::move(all)),
        channel_(channel),
        buffer_(std::max<std::size_t>(all_->channels, 1 << 14)) {
    rate = all_->rate;
    frames = all_->frames;
    precision = all_->precision;
    piped = all_->piped;
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const std::size_t width = all_->channels;
    const auto count =
        all_->read({buffer_.data(), std::min(samples.size(), buffer_.size() / width) * width});
    for (std::size_t n = 0; n < count.value_or(0); ++n) {
      samples[n] = buffer_[(n * width) + channel_];
    }
    return count;
  }

  [[nodiscard]] std::string warning() const override { return all_->warning(); }

 private:
  std::unique_ptr<FrameReader> all_;
  std::size_t channel_;
  std::vector<double> buffer_;
};

}  // namespace

std::unique_ptr<FrameReader> one_channel(std::unique_ptr<FrameReader> reader, std::size_t channel) {
  return std::make_unique<OneChannel>(std::move(reader), channel);
}

}  // namespace foreflow::io
