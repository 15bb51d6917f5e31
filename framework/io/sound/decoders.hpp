#pragma once

#include <vector>

#include "framework/io/byte_source.hpp"
#include "framework/io/frame_reader.hpp"

namespace foreflow::io {

/// Reads whatever sound these are, of which nothing may have been consumed.
std::unique_ptr<FrameReader> open_audio(ByteSource bytes);

// Each of the rest reads the one file that `bytes` starts with, and leaves what follows it. Opening
// and reading may throw `Stalled`, and can then be tried again.
//
// libsndfile is not used for them because it stops at a declared or guessed length, and cannot read
// most of them from a pipe as they arrive.

/// Null for an encoding that it does not know. It has then consumed nothing.
std::unique_ptr<FrameReader> open_wav(ByteSource& bytes);
std::unique_ptr<FrameReader> open_aiff(ByteSource& bytes);
std::unique_ptr<FrameReader> open_au(ByteSource& bytes);

std::unique_ptr<FrameReader> open_flac(ByteSource& bytes);
std::unique_ptr<FrameReader> open_ogg(ByteSource& bytes);
std::unique_ptr<FrameReader> open_mpeg(ByteSource& bytes);

/// Whatever else libsndfile knows. It takes the whole input, of which nothing may be consumed.
std::unique_ptr<FrameReader> open_with_sndfile(ByteSource& bytes);

/// A reader whose codec gives frames in blocks of its own choosing.
class BlockDecoder : public FrameReader {
 public:
  std::optional<std::size_t> read(std::span<double> samples) final {
    while (next_ == decoded_.size()) {
      decoded_.clear();
      next_ = 0;
      if (!decode()) return 0;
    }
    const std::size_t count = std::min(decoded_.size() - next_, samples.size()) / channels;
    std::copy_n(&decoded_[next_], count * channels, samples.begin());
    next_ += count * channels;
    delivered_ += count;
    return count;
  }

  [[nodiscard]] std::string warning() const final {
    if (!damaged_) return "";
    return fmt::format("'{}' is truncated or damaged; {} frames were read", bytes_.name(),
                       delivered_);
  }

 protected:
  explicit BlockDecoder(ByteSource& bytes) : bytes_(bytes) {}

  /// Makes some progress, which may add frames to `decoded_`. Returns false at the end.
  virtual bool decode() = 0;

  ByteSource& bytes_;
  std::vector<double> decoded_;
  bool damaged_ = false;

 private:
  std::size_t next_ = 0;
  std::size_t delivered_ = 0;
};

}  // namespace foreflow::io
