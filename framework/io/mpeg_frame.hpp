#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace foreflow::io {

/// What the header of a frame of MPEG audio (MP1, MP2 or MP3) says.
struct MpegFrame {
  static constexpr std::size_t longest = 3456;  ///< in bytes

  /// The frame that `bytes` starts with. Only its header need be there.
  static std::optional<MpegFrame> at(std::string_view bytes);

  /// Whether the two can belong to one stream.
  [[nodiscard]] bool matches(const MpegFrame& other) const {
    return layer == other.layer && rate == other.rate && channels == other.channels;
  }

  std::size_t layer;
  std::size_t rate;
  std::size_t channels;
  std::size_t samples;  ///< of each channel
  /// In bytes. A free-format frame ends where the next begins, so it has 0 until that is in sight.
  std::size_t size;
};

}  // namespace foreflow::io
