#pragma once

#include <ogg/ogg.h>

#include <memory>
#include <string_view>
#include <vector>

namespace foreflow::io {

/// Decodes the packets of one stream in an Ogg file.
class OggCodec {
 public:
  OggCodec() = default;
  OggCodec(const OggCodec&) = delete;
  OggCodec& operator=(const OggCodec&) = delete;
  virtual ~OggCodec() = default;

  /// Takes every packet, from the first. Appends to `samples`, which holds the frames of the
  /// packet's page so far. Returns false for a damaged packet.
  virtual bool decode(ogg_packet& packet, std::vector<double>& samples) = 0;

  std::size_t channels = 0;
  double rate = 0;
  double granule_rate = 0;  ///< of the positions in page headers
};

/// Null unless `header` is the first packet of such a stream.
std::unique_ptr<OggCodec> make_vorbis_codec(std::string_view header);
std::unique_ptr<OggCodec> make_opus_codec(std::string_view header);

}  // namespace foreflow::io
