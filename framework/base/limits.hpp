#pragma once

#include <cstddef>

/// Every bound on what users may ask for. docs/limits.md lists them.
namespace foreflow::limits {

inline constexpr std::size_t graph_file_bytes = std::size_t{1} << 20;
inline constexpr std::size_t yaml_depth = 32;
inline constexpr std::size_t yaml_values = 300'000;  // with aliases and $params expanded
inline constexpr std::size_t yaml_text_bytes = std::size_t{32} << 20;
inline constexpr std::size_t subgraph_depth = 16;
inline constexpr std::size_t nodes = 10'000;  // with subgraphs expanded
inline constexpr std::size_t wires = 100'000;
inline constexpr std::size_t stream_width = 65'536;
inline constexpr std::size_t memory_bytes = std::size_t{512} << 20;
inline constexpr std::size_t line_bytes = std::size_t{1} << 20;
inline constexpr std::size_t block_frames = std::size_t{1} << 20;
inline constexpr std::size_t blocks_in_flight = 16;
inline constexpr std::size_t threads = 256;
inline constexpr std::size_t state_file_bytes = 2 * memory_bytes;
inline constexpr std::size_t held_samples = std::size_t{1} << 29;  // 4 GiB, or nine hours at 16 kHz
inline constexpr std::size_t forecast_frames = 100'000;
/// Beyond this a sample's square, summed and weighted, could overflow.
inline constexpr double magnitude = 1e60;

}  // namespace foreflow::limits
