#include "framework/io/sound_signature.hpp"

#include <algorithm>
#include <array>

#include "framework/io/byte_order.hpp"
#include "framework/io/mpeg_frame.hpp"

namespace foreflow::io {
namespace {

struct Signature {
  Container container;
  std::string_view start;
  std::size_t offset = 0;
  std::string_view there{};
};

using std::string_view_literals::operator""sv;

/// Each is long enough not to occur among samples by chance.
constexpr std::array<Signature, 12> signatures{{
    {Container::wav, "RIFF", 8, "WAVE"},
    {Container::wav, "RF64", 8, "WAVE"},
    {Container::aiff, "FORM", 8, "AIF"},
    {Container::au, ".snd\0"sv, 12, "\0\0\0"sv},
    {Container::flac, "fLaC", 5, "\0\0\x22"sv},
    {Container::ogg, "OggS\0"sv},
    {Container::other, "RIFX", 8, "WAVE"},
    {Container::other, "FORM", 8, "8SVX"},
    {Container::other, "FORM", 8, "16SV"},
    {Container::other, "caff", 8, "desc"},
    {Container::other, "riff", 24, "wave"},
    {Container::other, "NIST_1A\n"},
}};

std::size_t tag_size(std::string_view bytes) {
  if (bytes.starts_with("TAG")) return 128;
  if (bytes.starts_with("APETAGEX")) {
    const bool is_header = (little_endian(bytes, 20, 4) & (1U << 29)) != 0;
    return 32 + (is_header ? little_endian(bytes, 12, 4) : 0);
  }
  const std::uint64_t version = big_endian(bytes, 3, 1);
  if (!bytes.starts_with("ID3") || version < 2 || version > 4 ||
      (big_endian(bytes, 6, 4) & 0x80808080) != 0) {
    return 0;
  }
  std::size_t size = 0;
  for (std::size_t at = 6; at < 10; ++at) size = (size << 7) | big_endian(bytes, at, 1);
  const bool has_footer = (big_endian(bytes, 5, 1) & 0x10) != 0;
  return size + (has_footer ? 20 : 10);
}

/// Four frames in a row, or two or three that are all there is.
bool is_mpeg_run(std::string_view bytes) {
  const auto first = MpegFrame::at(bytes);
  if (!first) return false;
  for (int count = 0; count < 3; ++count) {
    const auto frame = MpegFrame::at(bytes);
    if (!frame || !frame->matches(*first) || frame->size == 0 || frame->size > bytes.size()) {
      return false;
    }
    bytes.remove_prefix(frame->size);
    if (count > 0 && (bytes.empty() || tag_size(bytes) > 0)) return true;
  }
  const auto fourth = MpegFrame::at(bytes);
  return fourth && fourth->matches(*first);
}

}  // namespace

std::optional<Container> container_of(std::string_view bytes) {
  for (const auto& [container, start, offset, there] : signatures) {
    if (bytes.starts_with(start) && has_text(bytes, offset, there)) return container;
  }
  if (is_mpeg_run(bytes)) return Container::mpeg;
  return std::nullopt;
}

std::size_t filler_size(std::string_view bytes) {
  return std::max(tag_size(bytes), std::min(bytes.find_first_not_of('\0'), bytes.size()));
}

bool begins_as_sound(std::string_view bytes) {
  // A table may well start with "TAG", and other formats with a few zeros.
  if (container_of(bytes) || (!bytes.starts_with("TAG") && filler_size(bytes) >= 10)) return true;
  for (std::size_t at = 1; at < std::min(bytes.size(), MpegFrame::longest); ++at) {
    if (is_mpeg_run(bytes.substr(at))) return true;
  }
  return false;
}

}  // namespace foreflow::io
