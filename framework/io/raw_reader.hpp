#pragma once

#include "framework/io/byte_source.hpp"
#include "framework/io/encoding.hpp"
#include "framework/io/frame_reader.hpp"

namespace foreflow::io {

/// Frames of bare samples, each delivered as soon as it is whole.
class RawReader final : public FrameReader {
 public:
  RawReader(ByteSource bytes, Encoding encoding, std::size_t channel_count);

  std::optional<std::size_t> read(std::span<double> samples) override;
  /// Whether `read` can deliver without taking more input.
  [[nodiscard]] bool holds_a_frame() const { return bytes_.buffered().size() >= frame_bytes_; }
  [[nodiscard]] std::string warning() const override { return warning_; }

 private:
  ByteSource bytes_;
  Encoding encoding_;
  std::size_t frame_bytes_;
  std::size_t delivered_ = 0;
  std::string warning_;
};

}  // namespace foreflow::io
