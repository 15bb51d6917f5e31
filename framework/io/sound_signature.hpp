#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace foreflow::io {

enum class Container : std::uint8_t { wav, aiff, au, flac, ogg, mpeg, other };

/// So many bytes tell a tag, and any container but MPEG.
inline constexpr std::size_t signature_size = 32;
/// MPEG has no signature, and is known by a run of frames. So many bytes hold such a run.
inline constexpr std::size_t mpeg_run_size = 16384;
/// Tagging programs leave a little of all sorts at the end of a file.
inline constexpr std::size_t most_harmless_junk = 1024;

/// The kind of sound file that `bytes` starts with.
std::optional<Container> container_of(std::string_view bytes);

/// The size of the ID3 tag, APE tag or run of zeros that `bytes` starts with, or 0.
std::size_t filler_size(std::string_view bytes);

/// Whether these are the first bytes of sound, which may come after filler or a part of an MPEG
/// frame.
bool begins_as_sound(std::string_view bytes);

}  // namespace foreflow::io
