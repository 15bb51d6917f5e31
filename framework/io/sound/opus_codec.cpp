#include <opus_multistream.h>

#include <algorithm>
#include <utility>

#include "framework/io/byte_order.hpp"
#include "framework/io/sound/ogg_codec.hpp"

namespace foreflow::io {
namespace {

constexpr int full_rate = 48000;

/// The lowest of Opus's rates that holds the sound that was encoded.
int decoding_rate(std::uint64_t original) {
  for (const int rate : {8000, 12000, 16000, 24000}) {
    if (original > 0 && std::cmp_less_equal(original, rate)) return rate;
  }
  return full_rate;
}

/// Opus in Ogg, as RFC 7845 has it.
class OpusCodec final : public OggCodec {
 public:
  explicit OpusCodec(std::string_view header) {
    const auto byte = [&](std::size_t at) {
      return static_cast<int>(little_endian(header, at, 1));
    };
    const int count = byte(9);
    const int own_rate = decoding_rate(little_endian(header, 12, 4));
    channels = static_cast<std::size_t>(count);
    rate = own_rate;
    granule_rate = full_rate;
    granules_per_frame_ = full_rate / own_rate;
    to_skip_ = static_cast<std::int64_t>(little_endian(header, 10, 2)) / granules_per_frame_;
    longest_packet_ = own_rate * 120 / 1000;
    buffer_.resize(channels * static_cast<std::size_t>(longest_packet_));

    const bool mapped = byte(18) != 0;
    std::vector<unsigned char> mapping(channels);
    for (std::size_t c = 0; c < channels; ++c) {
      mapping[c] = static_cast<unsigned char>(mapped ? little_endian(header, 21 + c, 1) : c);
    }
    decoder_.reset(opus_multistream_decoder_create(own_rate, count, mapped ? byte(19) : 1,
                                                   mapped ? byte(20) : count - 1, mapping.data(),
                                                   nullptr));
    const auto gain = static_cast<std::int16_t>(little_endian(header, 16, 2));
    if (decoder_) opus_multistream_decoder_ctl(decoder_.get(), OPUS_SET_GAIN_REQUEST, int{gain});
  }

  [[nodiscard]] bool is_valid() const { return decoder_ != nullptr; }

  bool decode(ogg_packet& packet, std::vector<double>& samples) override {
    constexpr int header_count = 2;
    if (packet.packetno < header_count) return true;
    const int count = packet.bytes == 0
                          ? 0
                          : opus_multistream_decode_float(decoder_.get(), packet.packet,
                                                          static_cast<opus_int32>(packet.bytes),
                                                          buffer_.data(), longest_packet_, 0);
    if (count < 0) return false;
    const auto width = static_cast<std::int64_t>(channels);
    const std::int64_t skipped = std::min<std::int64_t>(to_skip_, count);
    to_skip_ -= skipped;
    samples.insert(samples.end(), buffer_.begin() + (skipped * width),
                   buffer_.begin() + (count * width));
    position_ += static_cast<std::uint64_t>(count * granules_per_frame_);
    if (packet.granulepos < 0) return true;
    const auto stated = static_cast<std::uint64_t>(packet.granulepos);
    if (packet.e_o_s != 0 && position_ > stated) {  // The last page says how much is padding.
      const std::size_t padding = (position_ - stated) / granules_per_frame_;
      samples.resize(samples.size() - (std::min(padding, samples.size() / channels) * channels));
    }
    position_ = stated;
    return true;
  }

 private:
  std::unique_ptr<OpusMSDecoder, void (*)(OpusMSDecoder*)> decoder_{
      nullptr, opus_multistream_decoder_destroy};
  std::vector<float> buffer_;
  int longest_packet_ = 0;
  std::int64_t granules_per_frame_ = 1;
  std::int64_t to_skip_ = 0;
  std::uint64_t position_ = 0;
};

}  // namespace

std::unique_ptr<OggCodec> make_opus_codec(std::string_view header) {
  if (!header.starts_with("OpusHead")) return nullptr;
  auto codec = std::make_unique<OpusCodec>(header);
  return codec->is_valid() ? std::move(codec) : nullptr;
}

}  // namespace foreflow::io
