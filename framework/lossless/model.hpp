#pragma once

#include "framework/io/sample_coding.hpp"
#include "framework/lossless/fields.hpp"
#include "framework/lossless/pcm_format.hpp"
#include "framework/runtime/processor.hpp"

namespace foreflow::lossless {

/// What a compressed file says about its predictor. It is a node with the inputs `in`, `reference`
/// and `reference_error`, each of one channel, and the outputs `out` and `scale`.
struct Model {
  enum class Direction : std::uint8_t { encode, decode };

  /// The references are so many frames ahead of `in`.
  static constexpr std::size_t lead = 32;

  /// Takes in `Options::predictor`, with every graph and weights file that it uses at this rate.
  /// Refuses one that could not be decoded with. Adds the files that were read to `files`.
  static Model carrying(const Description& predictor,
                        const std::map<std::string, Description>& subgraphs,
                        const PcmFormat& format, std::vector<FileUse>& files);

  /// The model around a `range_coder`, sealed like any graph from a data file. It takes the two
  /// references and, when encoding, the samples. It gives the samples and their predictions.
  [[nodiscard]] Processor load(const PcmFormat& format, Direction direction) const;
  /// That of its `range_coder`.
  static io::SampleCoding& coding_in(const Processor& loaded);

  /// How many of `threads` can each have one loaded within the memory that one graph may have.
  /// 0 asks for one on each core. Refuses a model that cannot be loaded.
  [[nodiscard]] std::size_t affordable_threads(const PcmFormat& format, std::size_t threads) const;

  std::string node = "type: lossless1";  ///< its settings, in YAML
  Library graphs{};
  Texts assets{};  ///< by "node.parameter" within the model
};

}  // namespace foreflow::lossless
