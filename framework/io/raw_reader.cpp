#include "framework/io/raw_reader.hpp"

#include <algorithm>

namespace foreflow::io {

RawReader::RawReader(ByteSource bytes, Encoding encoding, std::size_t channel_count)
    : bytes_(std::move(bytes)),
      encoding_(encoding),
      frame_bytes_(channel_count * bytes_per_sample(encoding)) {
  channels = channel_count;
  piped = !bytes_.size();
  if (const auto size = bytes_.size()) frames = *size / frame_bytes_;
}

std::optional<std::size_t> RawReader::read(std::span<double> samples) {
  while (bytes_.buffered().size() < frame_bytes_) {
    if (bytes_.fill()) continue;
    if (!bytes_.ended()) return std::nullopt;
    if (!bytes_.buffered().empty()) {
      warning_ = fmt::format(
          "'{}' is truncated in the middle of frame {}, or has another format "
          "or number of channels",
          bytes_.name(), delivered_);
    }
    return 0;
  }
  const std::size_t count =
      std::min(bytes_.buffered().size() / frame_bytes_, samples.size() / channels);
  decode(encoding_, bytes_.buffered(), samples.first(count * channels));
  bytes_.consume(count * frame_bytes_);
  delivered_ += count;
  return count;
}

}  // namespace foreflow::io
