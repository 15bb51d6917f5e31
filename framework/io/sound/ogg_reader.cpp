#include "framework/io/byte_order.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound/ogg_codec.hpp"
#include "framework/io/sound_signature.hpp"

namespace foreflow::io {
namespace {

constexpr std::string_view capture_pattern = "OggS";

/// A copy of the page that some bytes start with.
class Page {
 public:
  /// Nothing if it is not a whole page with the right checksum.
  static std::optional<Page> peek(ByteSource& bytes) {
    constexpr std::size_t fixed_size = 27;
    if (!bytes.peek(fixed_size).starts_with(capture_pattern)) return std::nullopt;
    Page page;
    page.header_size_ = fixed_size + big_endian(bytes.buffered(), fixed_size - 1, 1);
    const std::string_view header = bytes.peek(page.header_size_);
    std::size_t size = page.header_size_;
    for (std::size_t at = fixed_size; at < page.header_size_; ++at)
      size += big_endian(header, at, 1);
    page.bytes_ = bytes.peek(size).substr(0, size);
    if (page.size() < size) return std::nullopt;
    ogg_page view = page.view();
    ogg_page_checksum_set(&view);
    if (!bytes.buffered().starts_with(page.bytes_)) return std::nullopt;
    return page;
  }

  ogg_page view() {
    auto* start = reinterpret_cast<unsigned char*>(bytes_.data());
    return {start, static_cast<long>(header_size_), start + header_size_,
            static_cast<long>(body().size())};
  }
  [[nodiscard]] std::size_t size() const { return bytes_.size(); }
  [[nodiscard]] std::string_view body() const {
    return std::string_view(bytes_).substr(header_size_);
  }
  [[nodiscard]] bool is_first() const { return (bytes_[5] & 2) != 0; }
  [[nodiscard]] int serial() const { return static_cast<int>(little_endian(bytes_, 14, 4)); }

 private:
  std::string bytes_;
  std::size_t header_size_ = 0;
};

/// Reads one stream of sound, and passes over those that are interleaved with it.
class OggReader final : public BlockDecoder {
 public:
  OggReader(ByteSource& bytes, std::unique_ptr<OggCodec> codec, int serial)
      : BlockDecoder(bytes), codec_(std::move(codec)) {
    channels = codec_->channels;
    rate = codec_->rate;
    const std::string tail = bytes.tail(1 << 16);
    if (const std::size_t last = tail.rfind(capture_pattern); last != std::string::npos) {
      const std::uint64_t granules = little_endian(tail, last + 6, 6);
      frames = granules / static_cast<std::uint64_t>(codec_->granule_rate / rate);
    }
    if (ogg_stream_init(&stream_, serial) != 0) throw std::bad_alloc();
  }

  ~OggReader() override { ogg_stream_clear(&stream_); }

 private:
  bool decode() override {
    std::optional<Page> page = Page::peek(bytes_);
    if (page ? page->is_first() && past_first_pages_ : is_at_end()) {
      damaged_ = damaged_ || ogg_stream_eos(&stream_) == 0;
      return false;
    }
    if (!page) {
      damaged_ = true;
      bytes_.consume(1);
      return true;
    }
    bytes_.consume(page->size());
    past_first_pages_ = !page->is_first();
    ogg_page view = page->view();
    if (ogg_stream_pagein(&stream_, &view) != 0) return true;  // It is another stream's.
    ogg_packet packet{};
    while (const int status = ogg_stream_packetout(&stream_, &packet)) {
      if (status < 0 || !codec_->decode(packet, decoded_)) damaged_ = true;
    }
    return true;
  }

  /// For bytes that are not a good page.
  bool is_at_end() {
    const std::string_view next = bytes_.peek(signature_size);
    if (next.starts_with(capture_pattern)) return false;
    return next.empty() || ogg_stream_eos(&stream_) != 0 || container_of(next);
  }

  std::unique_ptr<OggCodec> codec_;
  ogg_stream_state stream_{};
  bool past_first_pages_ = false;
};

}  // namespace

std::unique_ptr<FrameReader> open_ogg(ByteSource& bytes) {
  for (auto page = Page::peek(bytes); page && page->is_first(); page = Page::peek(bytes)) {
    auto codec = make_vorbis_codec(page->body());
    if (!codec) codec = make_opus_codec(page->body());
    if (codec) return std::make_unique<OggReader>(bytes, std::move(codec), page->serial());
    bytes.consume(page->size());
  }
  refuse({bytes.name()},
         "this Ogg file does not begin with a Vorbis or Opus header; it is damaged, or holds "
         "another codec");
}

}  // namespace foreflow::io
