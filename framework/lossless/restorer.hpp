#pragma once

#include "framework/lossless/job.hpp"
#include "framework/lossless/pcm_format.hpp"

namespace foreflow::lossless {

/// Where the parts of an original go as they are decompressed, in their order.
class Restorer {
 public:
  /// In the format that the output's extension names. Refuses one that would lose anything.
  static std::unique_ptr<Restorer> into(JobOutput& output, const PcmFormat& format);
  static std::unique_ptr<Restorer> into(Sound& sound, const PcmFormat& format);

  Restorer() = default;
  Restorer(const Restorer&) = delete;
  Restorer& operator=(const Restorer&) = delete;
  virtual ~Restorer() = default;

  /// Bytes of a WAV file that are not samples.
  virtual void put_other(std::string_view /*bytes*/) {}
  virtual void put_frames(std::string_view bytes) = 0;
  virtual void close() {}
};

}  // namespace foreflow::lossless
