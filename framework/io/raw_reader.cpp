#include "framework/io/raw_reader.hpp"

#include <algorithm>

namespace foreflow::io {

RawReader::RawReader(ByteSource bytes, Encoding encoding, std::size_t channel_count,
                     std::optional<std::size_t> promised)
    : bytes_(std::move(bytes)),
      encoding_(encoding),
      frame_bytes_(channel_count * bytes_per_sample(encoding)),
      promised_(promised) {
  channels = channel_count;
  piped = !bytes_.size();
  frames = promised;
  if (!promised && bytes_.size()) frames = bytes_.size().value_or(0) / frame_bytes_;
}

std::optional<std::size_t> RawReader::read(std::span<double> samples) {
  if (promised_ == delivered_) return 0;
  while (bytes_.buffered().size() < frame_bytes_) {
    if (bytes_.fill()) continue;
    if (!bytes_.ended()) return std::nullopt;
    if (promised_) {
      warning_ = fmt::format("'{}' is truncated: its header promises {} frames, and it holds {}",
                             bytes_.name(), *promised_, delivered_);
    } else if (!bytes_.buffered().empty()) {
      warning_ = fmt::format(
          "'{}' is truncated in the middle of frame {}, or has another format "
          "or number of channels",
          bytes_.name(), delivered_);
    }
    return 0;
  }
  const std::size_t count =
      std::min({bytes_.buffered().size() / frame_bytes_, samples.size() / channels,
                promised_.value_or(SIZE_MAX) - delivered_});
  decode(encoding_, bytes_.buffered(), samples.first(count * channels));
  bytes_.consume(count * frame_bytes_);
  delivered_ += count;
  return count;
}

}  // namespace foreflow::io
