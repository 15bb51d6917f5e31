#include <FLAC/stream_decoder.h>

#include <cmath>
#include <cstring>

#include "framework/io/byte_order.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound_signature.hpp"

namespace foreflow::io {
namespace {

/// libFLAC reads ahead, so it is only shown the bytes. They are consumed once it has used them.
class FlacReader final : public BlockDecoder {
 public:
  explicit FlacReader(ByteSource& bytes) : BlockDecoder(bytes) {
    if (!decoder_) throw std::bad_alloc();
    FLAC__stream_decoder_init_stream(decoder_.get(), on_read, nullptr, on_tell, nullptr, nullptr,
                                     on_frame, on_metadata, on_error, this);
    if (!step(FLAC__stream_decoder_process_until_end_of_metadata) || rate == 0) {
      refuse({bytes.name()}, "its FLAC header is truncated or damaged");
    }
  }

 private:
  bool decode() override {
    if (!ended_ && !is_at_end()) {
      ended_ = !step(FLAC__stream_decoder_process_single);
      damaged_ = damaged_ || ended_;
      return true;
    }
    damaged_ = damaged_ || frames > total_;
    return false;
  }

  /// Bytes that are no frame are damage, for libFLAC to search through, unless the file is over.
  bool is_at_end() {
    constexpr std::uint64_t sync_code = 0x7FFC;
    const std::string_view next = bytes_.peek(signature_size);
    if (big_endian(next, 0, 2) >> 1 == sync_code) return false;
    return next.empty() || container_of(next) ||
           (frames ? total_ >= *frames : filler_size(next) > 0);
  }

  /// Returns false if libFLAC cannot go on.
  bool step(FLAC__bool (*process)(FLAC__StreamDecoder*)) {
    const bool succeeded = process(decoder_.get());
    if (interruption_) {
      FLAC__stream_decoder_flush(decoder_.get());
      shown_ = 0;
      std::rethrow_exception(std::exchange(interruption_, nullptr));
    }
    const bool goes_on = succeeded && FLAC__stream_decoder_get_state(decoder_.get()) <
                                          FLAC__STREAM_DECODER_END_OF_STREAM;
    FLAC__uint64 position = bytes_.consumed() + shown_;
    if (goes_on) FLAC__stream_decoder_get_decode_position(decoder_.get(), &position);
    const std::size_t used = position - bytes_.consumed();
    bytes_.consume(used);
    shown_ -= used;
    return goes_on;
  }

  static FlacReader& self(void* client) { return *static_cast<FlacReader*>(client); }

  static FLAC__StreamDecoderReadStatus on_read(const FLAC__StreamDecoder* /*decoder*/,
                                               FLAC__byte* buffer, std::size_t* size,
                                               void* client) {
    FlacReader& reader = self(client);
    try {
      const auto next = reader.bytes_.peek(reader.shown_ + 1).substr(reader.shown_, *size);
      std::memcpy(buffer, next.data(), next.size());
      reader.shown_ += * size = next.size();
    } catch (...) {
      reader.interruption_ = std::current_exception();
      return FLAC__STREAM_DECODER_READ_STATUS_ABORT;
    }
    return *size > 0 ? FLAC__STREAM_DECODER_READ_STATUS_CONTINUE
                     : FLAC__STREAM_DECODER_READ_STATUS_END_OF_STREAM;
  }

  static FLAC__StreamDecoderTellStatus on_tell(const FLAC__StreamDecoder* /*decoder*/,
                                               FLAC__uint64* position, void* client) {
    *position = self(client).bytes_.consumed() + self(client).shown_;
    return FLAC__STREAM_DECODER_TELL_STATUS_OK;
  }

  static void on_metadata(const FLAC__StreamDecoder* /*decoder*/,
                          const FLAC__StreamMetadata* metadata, void* client) {
    FlacReader& reader = self(client);
    if (reader.rate > 0) return;
    const FLAC__StreamMetadata_StreamInfo& info = metadata->data.stream_info;
    reader.channels = info.channels;
    reader.rate = info.sample_rate;
    reader.precision.bits = static_cast<int>(info.bits_per_sample);
    if (info.total_samples > 0) reader.frames = info.total_samples;
  }

  static FLAC__StreamDecoderWriteStatus on_frame(const FLAC__StreamDecoder* /*decoder*/,
                                                 const FLAC__Frame* frame,
                                                 const FLAC__int32* const* samples, void* client) {
    FlacReader& reader = self(client);
    const FLAC__FrameHeader& header = frame->header;
    if (header.channels != reader.channels || header.sample_rate != reader.rate) {
      return FLAC__STREAM_DECODER_WRITE_STATUS_ABORT;
    }
    const double unit = std::ldexp(2.0, -static_cast<int>(header.bits_per_sample));
    for (std::size_t n = 0; n < header.blocksize; ++n) {
      for (std::size_t c = 0; c < header.channels; ++c) {
        reader.decoded_.push_back(unit * samples[c][n]);
      }
    }
    reader.total_ += header.blocksize;
    return FLAC__STREAM_DECODER_WRITE_STATUS_CONTINUE;
  }

  static void on_error(const FLAC__StreamDecoder* /*decoder*/,
                       FLAC__StreamDecoderErrorStatus /*status*/, void* client) {
    if (!self(client).interruption_) self(client).damaged_ = true;
  }

  std::unique_ptr<FLAC__StreamDecoder, void (*)(FLAC__StreamDecoder*)> decoder_{
      FLAC__stream_decoder_new(), FLAC__stream_decoder_delete};
  std::size_t shown_ = 0;
  std::size_t total_ = 0;
  std::exception_ptr interruption_;  ///< must not unwind through libFLAC
  bool ended_ = false;
};

}  // namespace

std::unique_ptr<FrameReader> open_flac(ByteSource& bytes) {
  return std::make_unique<FlacReader>(bytes);
}

}  // namespace foreflow::io
