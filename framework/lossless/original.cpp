#include "framework/lossless/original.hpp"

#include "framework/io/byte_order.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/wav_header.hpp"
#include "framework/io/sound_signature.hpp"

namespace foreflow::lossless {
namespace {

[[noreturn]] void refuse_floats(const std::string& name) {
  refuse({name},
         "its samples are floating-point numbers, and only integer PCM can be compressed; "
         "convert it first if rounding them is acceptable");
}

[[noreturn]] void refuse_lossy(const std::string& name) {
  refuse({name},
         "it is in a lossy encoding, and only integer PCM can be compressed; its decoded samples "
         "would take more room than it does");
}

void require_storable(std::size_t channels, double rate, const std::string& name) {
  if (channels >= 1 && channels <= PcmFormat::most_channels && rate >= 1 && rate < 0x1p32) return;
  refuse({name}, "{} channels at {} Hz cannot be stored; the limits are 1 to {}, and 1 to 2^32 - 1",
         channels, rate, PcmFormat::most_channels);
}

/// Every byte is kept, whether or not the header is right about it.
class Wav final : public Original {
 public:
  Wav(io::ByteSource bytes, const io::PcmLayout& layout, const io::WavFormat& wav, Wait wait)
      : bytes_(std::move(bytes)), layout_(layout), wait_(std::move(wait)) {
    if (wav.tag == io::WavFormat::ieee_float) refuse_floats(bytes_.name());
    if (wav.tag != io::WavFormat::pcm) refuse_lossy(bytes_.name());
    require_storable(wav.channels, static_cast<double>(wav.rate), bytes_.name());
    // Samples may be padded. Where the size of a frame is nonsense, their bits are the better
    // guess.
    const std::size_t size =
        std::max((wav.bits + 7) / 8,
                 wav.frame_bytes % wav.channels == 0 ? wav.frame_bytes / wav.channels : 0);
    if (size < 1 || size > 4) {
      refuse({bytes_.name()}, "its samples take {} bits, and the limit is 32", 8 * size);
    }
    format = {wav.channels, wav.rate, size,
              layout.big_endian ? PcmFormat::Origin::big_endian_wav : PcmFormat::Origin::wav};
    const std::size_t data =
        std::min(layout.data_size.value_or(SIZE_MAX), bytes_.size().value_or(SIZE_MAX));
    if (data != SIZE_MAX) frames = data / format.frame_bytes();
  }

  std::string read_other(std::size_t most) override {
    return take(frames_ended_ ? most : std::min(most, layout_.header_size - bytes_.consumed()), 1);
  }

  std::string read_frames(std::size_t count) override {
    const std::size_t left = layout_.data_size.value_or(SIZE_MAX) - data_read_;
    std::string data = take(std::min(count * format.frame_bytes(), left), format.frame_bytes());
    data_read_ += data.size();
    frames_ended_ = data.empty();
    return data;
  }

  [[nodiscard]] std::string warning() const override {
    const std::size_t promised = layout_.data_size.value_or(0) / format.frame_bytes();
    const std::size_t held = data_read_ / format.frame_bytes();
    return held < promised ? io::truncation_warning(bytes_.name(), promised, held) : "";
  }

 private:
  std::string take(std::size_t most, std::size_t unit) {
    while (bytes_.buffered().size() < most && !bytes_.ended() && wait_()) bytes_.fill();
    std::string taken(
        bytes_.buffered().substr(0, std::min(most, bytes_.buffered().size()) / unit * unit));
    bytes_.consume(taken.size());
    return taken;
  }

  io::ByteSource bytes_;
  io::PcmLayout layout_;
  Wait wait_;
  std::size_t data_read_ = 0;
  bool frames_ended_ = false;
};

/// Only the samples are kept.
class Decoded final : public Original {
 public:
  Decoded(std::unique_ptr<io::FrameReader> reader, std::string name, Wait wait)
      : reader_(std::move(reader)), name_(std::move(name)), wait_(std::move(wait)) {
    if (reader_->precision.floating) refuse_floats(name_);
    if (reader_->precision.bits == 0) refuse_lossy(name_);
    require_storable(reader_->channels, reader_->rate, name_);
    format = {reader_->channels, static_cast<std::size_t>(reader_->rate),
              static_cast<std::size_t>(reader_->precision.bits + 7) / 8};
    frames = reader_->frames;
  }

  std::string read_frames(std::size_t count) override {
    std::string bytes;
    try {
      while (!refusal && bytes.size() < count * format.frame_bytes() && wait_()) {
        if (!read_more(count - (bytes.size() / format.frame_bytes()), bytes)) break;
      }
    } catch (const Refusal&) {
      refusal = std::current_exception();
    }
    return bytes;
  }

  [[nodiscard]] std::string warning() const override { return reader_->warning(); }

 private:
  /// Returns false at the end.
  bool read_more(std::size_t most, std::string& bytes) {
    constexpr std::size_t block = 4096;
    std::vector<double> samples(std::min(most, block) * format.channels);
    const std::optional<std::size_t> count = reader_->read(samples);
    samples.resize(count.value_or(0) * format.channels);
    const std::string more = format.bytes_of(samples);
    // Files that were joined end to end may differ in depth.
    if (format.samples_in(more) != samples) {
      refuse({name_}, "not all of its samples fit in {} bits", format.bits());
    }
    bytes += more;
    // The decoder puts silence for what it cannot read, and an archive of that would look whole.
    if (count == 0 && !reader_->warning().empty())
      refuse({}, "{}; repair it, or convert it to WAV to keep what is left", reader_->warning());
    return count != 0;
  }

  std::unique_ptr<io::FrameReader> reader_;
  std::string name_;
  Wait wait_;
};

class SoundReader final : public io::FrameReader {
 public:
  explicit SoundReader(const Sound& sound) : left_(sound.samples) {
    if (sound.bits % 8 != 0 || sound.bits < 8 || sound.bits > 32) {
      refuse({}, "samples have 8, 16, 24 or 32 bits, not {}", sound.bits);
    }
    if (sound.channels == 0 || left_.size() % sound.channels != 0) {
      refuse({}, "{} samples are not whole frames of {} channels", left_.size(), sound.channels);
    }
    channels = sound.channels;
    rate = static_cast<double>(sound.rate);
    frames = left_.size() / channels;
    precision.bits = static_cast<int>(sound.bits);
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const std::size_t count = std::min(samples.size(), left_.size());
    std::ranges::transform(
        left_.first(count), samples.begin(),
        [unit = std::ldexp(2.0, -precision.bits)](double x) { return unit * x; });
    left_ = left_.subspan(count);
    return count / channels;
  }

 private:
  std::span<const std::int32_t> left_;
};

bool is_wav(std::string_view start) {
  return io::has_text(start, 8, "WAVE") && io::container_of(start);
}

}  // namespace

std::unique_ptr<Original> Original::open(io::ByteSource bytes, const Wait& wait) {
  const std::string name = bytes.name();
  while (wait()) {
    try {
      if (!is_wav(bytes.peek(io::signature_size))) {
        return std::make_unique<Decoded>(io::open_audio(std::move(bytes)), name, wait);
      }
      io::PcmLayout layout;
      const std::optional<io::WavFormat> wav = io::peek_wav_header(bytes, layout);
      if (!wav) refuse({name}, "its WAV header is truncated or damaged");
      return std::make_unique<Wav>(std::move(bytes), layout, *wav, wait);
    } catch (const io::Stalled&) {  // NOLINT(bugprone-empty-catch): the header is worth waiting for
    }
  }
  return nullptr;
}

std::unique_ptr<Original> Original::open(const Sound& sound, const Wait& wait) {
  return std::make_unique<Decoded>(std::make_unique<SoundReader>(sound), "the sound", wait);
}

}  // namespace foreflow::lossless
