#pragma once

#include <functional>

#include "framework/lossless/lossless.hpp"
#include "framework/lossless/pcm_format.hpp"

namespace foreflow::lossless {

/// Sound that is to be compressed, as bytes: of a header, of frames, and of whatever follows them.
class Original {
 public:
  /// Called before each read. Once it returns false, the input counts as ended.
  using Wait = std::function<bool()>;

  /// Refuses sound that is not exact integers. Null if `wait` ended it before its header.
  static std::unique_ptr<Original> open(io::ByteSource bytes, const Wait& wait);
  /// `sound` must outlast it.
  static std::unique_ptr<Original> open(const Sound& sound, const Wait& wait);

  Original() = default;
  Original(const Original&) = delete;
  Original& operator=(const Original&) = delete;
  virtual ~Original() = default;

  /// Up to `most` bytes that are no frames. Empty when frames come next, or nothing does.
  virtual std::string read_other(std::size_t /*most*/) { return ""; }
  /// The bytes of `count` frames, or of all that are left.
  virtual std::string read_frames(std::size_t count) = 0;
  /// What was wrong with the input; empty if nothing.
  [[nodiscard]] virtual std::string warning() const = 0;

  PcmFormat format;
  std::optional<std::size_t> frames;  ///< may be an estimate
  /// Why the frames ended early, if they did. Those before it are good, and a stream must keep
  /// them.
  std::exception_ptr refusal;
};

}  // namespace foreflow::lossless
