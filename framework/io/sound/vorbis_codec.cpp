#include <vorbis/codec.h>

#include "framework/io/byte_order.hpp"
#include "framework/io/sound/ogg_codec.hpp"

namespace foreflow::io {
namespace {

class VorbisCodec final : public OggCodec {
 public:
  explicit VorbisCodec(std::string_view header) {
    channels = little_endian(header, 11, 1);
    granule_rate = rate = static_cast<double>(little_endian(header, 12, 4));
    vorbis_info_init(&info_);
    vorbis_comment_init(&comment_);
  }

  ~VorbisCodec() override {
    vorbis_block_clear(&block_);
    vorbis_dsp_clear(&state_);
    vorbis_comment_clear(&comment_);
    vorbis_info_clear(&info_);
  }

  bool decode(ogg_packet& packet, std::vector<double>& samples) override {
    if (!ready_) return take_header(packet);
    if (packet.bytes == 0) return true;
    if (vorbis_synthesis(&block_, &packet) != 0) return false;
    vorbis_synthesis_blockin(&state_, &block_);
    float** planes = nullptr;
    const int count = vorbis_synthesis_pcmout(&state_, &planes);
    for (int n = 0; n < count; ++n) {
      for (std::size_t c = 0; c < channels; ++c) samples.push_back(planes[c][n]);
    }
    vorbis_synthesis_read(&state_, count);
    return true;
  }

 private:
  bool take_header(ogg_packet& packet) {
    constexpr int header_count = 3;
    if (vorbis_synthesis_headerin(&info_, &comment_, &packet) != 0) return false;
    if (++headers_ != header_count) return true;
    ready_ =
        vorbis_synthesis_init(&state_, &info_) == 0 && vorbis_block_init(&state_, &block_) == 0;
    return ready_;
  }

  vorbis_info info_{};
  vorbis_comment comment_{};
  vorbis_dsp_state state_{};
  vorbis_block block_{};
  int headers_ = 0;
  bool ready_ = false;
};

}  // namespace

std::unique_ptr<OggCodec> make_vorbis_codec(std::string_view header) {
  if (!header.starts_with("\1vorbis")) return nullptr;
  auto codec = std::make_unique<VorbisCodec>(header);
  return codec->channels > 0 && codec->rate > 0 ? std::move(codec) : nullptr;
}

}  // namespace foreflow::io
