#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "framework/base/error.hpp"
#include "framework/io/encoding.hpp"

namespace foreflow::io {

/// Frames of audio from somewhere.
class FrameReader {
 public:
  FrameReader() = default;
  FrameReader(const FrameReader&) = delete;
  FrameReader& operator=(const FrameReader&) = delete;
  virtual ~FrameReader() = default;

  /// As `Source::read`.
  virtual std::optional<std::size_t> read(std::span<double> samples) = 0;
  /// What was wrong with the input, such as that it was cut short; empty if nothing.
  [[nodiscard]] virtual std::string warning() const { return ""; }

  std::size_t channels = 1;
  double rate = 0;
  std::optional<std::size_t> frames;  ///< may be an estimate
  Precision precision;
  bool piped = false;
};

/// Reads a sound file, or several that were joined end to end. Waits for the header.
std::unique_ptr<FrameReader> open_audio(const std::string& path, const Location& named_at);

/// Keeps one channel, counted from 0.
std::unique_ptr<FrameReader> one_channel(std::unique_ptr<FrameReader> reader, std::size_t channel);

/// Converts to `rate`, if it is another.
std::unique_ptr<FrameReader> resampled(std::unique_ptr<FrameReader> reader, double rate);

}  // namespace foreflow::io
