#pragma once

#include <atomic>

#include "framework/lossless/format.hpp"

// A chunk is a run of frames that depends on nothing but the head. Its channels are coded one after
// another, so each may refer to all of an earlier one, and one model serves any number of them.
namespace foreflow::lossless {

/// Thrown soon after `cancelled` has been set.
class Cancelled : public std::exception {};

struct EncodedChunk {
  std::string bytes;
  std::string warning{};
};

/// `frames` are the bytes of at least one whole frame.
EncodedChunk encode_chunk(const Head& head, std::string_view frames,
                          const std::atomic<bool>& cancelled);

/// Returns the bytes of `count` frames, exactly as they were, or throws `Malformed`.
std::string decode_chunk(const Head& head, std::string_view encoded, std::size_t count,
                         const std::atomic<bool>& cancelled);

}  // namespace foreflow::lossless
