#include "framework/io/sound/pcm_reader.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/io/sound_signature.hpp"

namespace foreflow::io {
namespace {

/// The two laws are those of ITU-T G.711.
double expand(PcmLayout::Byte meaning, unsigned char byte) {
  if (meaning == PcmLayout::Byte::twos_complement) return static_cast<signed char>(byte) * 0x1p-7;
  const bool a_law = meaning == PcmLayout::Byte::a_law;
  const int code = byte ^ (a_law ? 0x55 : 0x7F);
  const int segment = (code >> 4) & 7;
  const int step = (2 * (code & 15)) + 1;
  int magnitude = ((step + 32) << (segment + 2)) - (a_law ? 0 : 132);
  if (a_law && segment == 0) magnitude = step << 3;
  return ((code & 0x80) != 0 ? magnitude : -magnitude) * 0x1p-15;
}

class PcmReader final : public FrameReader {
 public:
  PcmReader(ByteSource& bytes, const PcmLayout& layout)
      : bytes_(bytes),
        layout_(layout),
        frame_bytes_(layout.channels * bytes_per_sample(layout.encoding)),
        magic_(bytes.buffered().substr(0, 4)),
        file_end_(bytes.consumed() + layout.file_size) {
    bytes.consume(layout.header_size);
    channels = layout.channels;
    rate = layout.rate;
    precision = Precision::of(layout.padded ? Encoding::s24 : layout.encoding);
    if (layout.byte >= PcmLayout::Byte::a_law) precision = {};
    if (const auto size = layout.data_size ? layout.data_size : bytes.remaining()) {
      frames = *size / frame_bytes_;
    }
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    std::size_t count = samples.size() / channels;
    if (layout_.data_size)
      count = std::min(count, (*layout_.data_size / frame_bytes_) - delivered_);
    if (count == 0) {
      bytes_.consume(file_end_ - std::min(file_end_, bytes_.consumed()));
      return 0;
    }
    const std::string_view data = next_data(count * frame_bytes_);
    count = data.size() / frame_bytes_;
    if (count == 0) {
      note_early_end(data);
      bytes_.consume(data.size());
      return 0;
    }
    convert(data.substr(0, count * frame_bytes_), samples.first(count * channels));
    bytes_.consume(count * frame_bytes_);
    delivered_ += count;
    return count;
  }

  [[nodiscard]] std::string warning() const override { return warning_; }

 private:
  /// Up to `most` bytes of samples. They are less than a frame only at the end.
  std::string_view next_data(std::size_t most) {
    if (layout_.data_size) return bytes_.peek(frame_bytes_).substr(0, most);
    // A pipe's frames are not held back for the sake of a header, which comes in one piece.
    std::string_view data = bytes_.peek(bytes_.size() ? most + signature_size : frame_bytes_);
    most = std::min(most, data.size());
    const auto find = [&](std::size_t from) {
      return data.substr(0, most + magic_.size() - 1).find(magic_, from);
    };
    for (std::size_t at = find(0); at < most; at = find(at + 1)) {
      data = bytes_.peek(at + signature_size);
      if (container_of(data.substr(at))) most = at;
    }
    return data.substr(0, most);
  }

  void note_early_end(std::string_view rest) {
    const bool is_pad_byte = rest.size() == 1 && rest[0] == 0 && delivered_ * frame_bytes_ % 2 != 0;
    if (layout_.data_size) {
      warning_ = truncation_warning(bytes_.name(), *layout_.data_size / frame_bytes_, delivered_);
    } else if (!rest.empty() && !is_pad_byte) {
      warning_ =
          fmt::format("'{}' is truncated in the middle of frame {}", bytes_.name(), delivered_);
    }
  }

  void convert(std::string_view data, std::span<double> samples) {
    if (layout_.encoding == Encoding::u8 && layout_.byte != PcmLayout::Byte::offset_binary) {
      std::ranges::transform(data, samples.begin(),
                             [this](unsigned char byte) { return expand(layout_.byte, byte); });
      return;
    }
    if (layout_.big_endian) {
      swapped_ = data;
      swap_bytes(layout_.encoding, swapped_);
      data = swapped_;
    }
    decode(layout_.encoding, data, samples);
    // 24 bits in 4 bytes belong at the top. Some writers put them at the bottom, under the same
    // header.
    const auto fits_24_bits = [](double x) { return x * 0x1p23 == std::floor(x * 0x1p23); };
    if (layout_.padded && !std::ranges::all_of(samples, fits_24_bits)) {
      refuse({bytes_.name()},
             "its 24-bit samples are padded to 4 bytes, but the padding is not zero, so "
             "their level is ambiguous; save it again as plain 24-bit or 32-bit WAV");
    }
  }

  ByteSource& bytes_;
  PcmLayout layout_;
  std::size_t frame_bytes_;
  std::string magic_;
  std::size_t file_end_;
  std::string swapped_;
  std::size_t delivered_ = 0;
  std::string warning_;
};

}  // namespace

Encoding integer_encoding(std::size_t bits) {
  return std::array{Encoding::u8, Encoding::s16, Encoding::s24, Encoding::s32}.at((bits - 1) / 8);
}

bool is_placeholder(std::size_t size) {
  // They lie at or just below 2 or 4 GiB. The lowest, SoX's for AIFF, is 16 MiB below.
  constexpr std::size_t two_gib = std::size_t{1} << 31;
  constexpr std::size_t slack = 32 << 20;
  return size == 0 || (size + slack - 1) % two_gib < slack;
}

std::optional<std::size_t> real_size(std::size_t declared, std::size_t declared_file_size,
                                     const ByteSource& bytes) {
  if (bytes.remaining() == declared_file_size) return declared;
  const bool has_overflowed = bytes.remaining() > std::size_t{1} << 32;
  if (has_overflowed || is_placeholder(declared)) return std::nullopt;
  return declared;
}

std::string truncation_warning(const std::string& name, std::size_t promised_frames,
                               std::size_t frames) {
  return fmt::format("'{}' is truncated: its header promises {} frames, and it holds {}", name,
                     promised_frames, frames);
}

std::unique_ptr<FrameReader> open_pcm(ByteSource& bytes, const PcmLayout& layout) {
  if (layout.channels < 1 || layout.channels > 65535 || layout.rate < 1 || layout.rate >= 0x1p32) {
    refuse({bytes.name()}, "its header is damaged: it gives {} channels at {} Hz", layout.channels,
           layout.rate);
  }
  return std::make_unique<PcmReader>(bytes, layout);
}

}  // namespace foreflow::io
