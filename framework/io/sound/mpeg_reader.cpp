#include <mpg123.h>

#include "framework/io/byte_order.hpp"
#include "framework/io/mpeg_frame.hpp"
#include "framework/io/sound/decoders.hpp"

namespace foreflow::io {
namespace {

/// If `bytes` starts with a Xing header, the number of frames after it, or 0 if it does not say.
/// Such a header is a frame without sound, with which an encoder begins a file.
std::optional<std::size_t> xing_count(const MpegFrame& frame, std::string_view bytes) {
  const std::size_t mono_side_info = frame.rate >= 32000 ? 17 : 9;
  const std::size_t stereo_side_info = frame.rate >= 32000 ? 32 : 17;
  const std::size_t at = 4 + (frame.channels == 1 ? mono_side_info : stereo_side_info);
  if (frame.layer != 3 || !(has_text(bytes, at, "Xing") || has_text(bytes, at, "Info"))) return {};
  return big_endian(bytes, at + 4, 4) % 2 == 1 ? big_endian(bytes, at + 8, 4) : 0;
}

/// Hands libmpg123 one frame at a time, and so knows where a file ends and the next begins.
class MpegReader final : public BlockDecoder {
 public:
  MpegReader(ByteSource& bytes, const MpegFrame& first) : BlockDecoder(bytes), first_(first) {
    if (!decoder_) throw std::bad_alloc();
    channels = first.channels;
    rate = static_cast<double>(first.rate);
    if (const auto size = bytes.remaining()) frames = estimate_frames(bytes.buffered(), *size);
    mpg123_param(decoder_.get(), MPG123_ADD_FLAGS, MPG123_QUIET | MPG123_GAPLESS, 0);
    mpg123_format_none(decoder_.get());
    mpg123_format(decoder_.get(), static_cast<long>(first.rate),
                  channels == 1 ? MPG123_MONO : MPG123_STEREO, MPG123_ENC_FLOAT_32);
    mpg123_open_feed(decoder_.get());
  }

 private:
  static std::size_t estimate_frames(std::string_view start, std::size_t size) {
    std::size_t samples = 0;
    std::size_t at = 0;
    for (auto frame = MpegFrame::at(start); frame && frame->size > 0;) {
      samples += frame->samples;
      at += frame->size;
      frame = MpegFrame::at(start.substr(std::min(at, start.size())));
    }
    return samples * size / std::max<std::size_t>(at, 1);
  }

  bool decode() override {
    const std::string_view frame = next_frame();
    if (frame.empty()) {
      // Some encoders count the Xing header itself.
      damaged_ = damaged_ || fed_ < promised_;
      return false;
    }
    mpg123_feed(decoder_.get(), reinterpret_cast<const unsigned char*>(frame.data()), frame.size());
    bytes_.consume(frame.size());
    ++fed_;
    for (int status = MPG123_OK; status == MPG123_OK || status == MPG123_NEW_FORMAT;) {
      unsigned char* audio = nullptr;
      std::size_t size = 0;
      status = mpg123_decode_frame(decoder_.get(), nullptr, &audio, &size);
      const auto* samples = reinterpret_cast<const float*>(audio);
      decoded_.insert(decoded_.end(), samples, samples + (size / sizeof(float)));
      damaged_ = damaged_ || status == MPG123_ERR;
    }
    return true;
  }

  /// Empty if this file has no more.
  std::string_view next_frame() {
    if (promised_ > 0 && fed_ > promised_) return {};
    auto frame = MpegFrame::at(bytes_.peek(4));
    if (frame && frame->size == 0) frame = MpegFrame::at(bytes_.peek(MpegFrame::longest + 4));
    if (!frame || !frame->matches(first_)) return {};
    const std::size_t size = frame->size > 0 ? frame->size : MpegFrame::longest;
    const std::string_view bytes = bytes_.peek(size).substr(0, size);
    damaged_ = damaged_ || bytes.size() < frame->size;
    if (const auto count = xing_count(*frame, bytes)) {
      if (fed_ > 0) return {};
      promised_ = *count;
    }
    return bytes;
  }

  MpegFrame first_;
  std::unique_ptr<mpg123_handle, void (*)(mpg123_handle*)> decoder_{mpg123_new(nullptr, nullptr),
                                                                    mpg123_delete};
  std::size_t promised_ = 0;
  std::size_t fed_ = 0;  ///< frames, with the Xing header
};

}  // namespace

std::unique_ptr<FrameReader> open_mpeg(ByteSource& bytes) {
  const auto first = MpegFrame::at(bytes.buffered());
  return first ? std::make_unique<MpegReader>(bytes, *first) : nullptr;
}

}  // namespace foreflow::io
