#pragma once

#include <cstdint>
#include <functional>
#include <optional>

#include "framework/graph/load.hpp"

/// Lossless compression of integer sound. docs/compression.md has the rules and the format.
namespace foreflow::lossless {

/// Sound in memory.
struct Sound {
  std::vector<std::int32_t> samples;  ///< signed, with the channels side by side
  std::size_t channels = 1;
  std::size_t rate = 0;
  std::size_t bits = 16;  ///< 8, 16, 24 or 32
};

/// What a job has done.
struct Outcome {
  std::uint64_t samples = 0;  ///< frames times channels
  std::uint64_t compressed_bytes = 0;
  std::vector<std::string> warnings{};
};

struct Options {
  /// For compressing: a subgraph that predicts its one input, a single channel, as `out`. Its
  /// `scale` is used too, or that of the node that makes `out`. It may also be a whole model, with
  /// the ports of `lossless1`. The file carries it.
  std::optional<Description> predictor{};
  /// Further types that it names.
  std::map<std::string, Description> subgraphs{};
  /// The most to decompress into memory. A small file can hold very much silence.
  std::size_t most_samples = std::size_t{1} << 28;
  std::size_t threads = 0;  ///< 0: one for each core. It never changes the result.
  /// Called on the caller's thread, many times a second, with the fraction of the input that is
  /// done, if its length is known. What it throws ends the job.
  std::function<void(const Outcome& so_far, std::optional<double> fraction)> progress{};
  /// Once these are `hurried`, compressing takes a stream to have ended.
  const StopFlags* flags = nullptr;
  /// Holds the draft of the output, for a caller that may have to abandon it.
  std::shared_ptr<Transaction> transaction{};
};

/// `-` is standard input or output. An earlier file is replaced as docs/endings.md says.
Outcome compress(const std::string& input, const std::string& output, const Options& options = {});
/// The extension of `output` names its format, which is WAV by default. If the input is damaged,
/// this throws a `Failure`. Unless that would replace a file, it first writes all that it can.
Outcome decompress(const std::string& input, const std::string& output,
                   const Options& options = {});

/// The same in memory. Damage is a `Failure`, with no result.
std::string compress(const Sound& sound, const Options& options = {});
Sound decompress(std::string_view compressed, const Options& options = {});

}  // namespace foreflow::lossless
