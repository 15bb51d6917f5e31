#pragma once

#include <boost/crc.hpp>
#include <deque>
#include <mutex>

#include "framework/node/node.hpp"

// A table of ADPCM codes says in its comments what made it and what it must decode to.
// docs/recipes.md gives the format.
namespace foreflow::coding {

inline constexpr std::string_view format_mark = "# foreflow codes";
inline constexpr std::string_view check_mark = "# check";
inline constexpr std::string_view end_mark = "# end";
inline constexpr int format_version = 2;
/// So that a decoder that has gone astray is caught within a quarter of a second of speech.
inline constexpr std::size_t frames_between_checks = 4096;

/// The settings that both ends of a codec must share.
class Provenance {
 public:
  explicit Provenance(Node* owner)
      : owner_(owner),
        predictor_(owner, "predictor", "The `type` of the codec's predictor.", {.required = true}),
        bits_(owner, "bits", "Those of its quantiser.", {.min = 1, .required = true}) {}

  /// Whether the predictor gives the same bits in every release.
  [[nodiscard]] bool is_stable() const { return *predictor_ == "speech_fast"; }
  /// The first comment of a table of codes.
  [[nodiscard]] std::string record() const;
  /// Refuses such a comment if it records other settings.
  void require(std::string_view recorded, const Location& where) const;

 private:
  [[nodiscard]] std::map<std::string, std::string> settings() const;

  const Node* owner_;
  Text predictor_;
  Count bits_;
};

/// Of the decoded signal from its start.
struct Check {
  std::size_t frames = 0;
  std::uint32_t crc = 0;
  bool operator==(const Check&) const = default;
};

class Checksum {
 public:
  void add(std::span<const double> frame);
  [[nodiscard]] Check check() const { return {frames_, crc_.checksum()}; }
  [[nodiscard]] bool is_due() const { return frames_ % frames_between_checks == 0; }

 private:
  boost::crc_32_type crc_;
  std::size_t frames_ = 0;
};

/// Pairs the checks that a table records with those of what it decodes to. Either may come first,
/// and on any thread. The call that completes a pair refuses it if the two differ.
class Audit {
 public:
  void recorded(const Check& check, const Location& where);
  void decoded(const Check& check);

  bool has_source = false;
  bool has_sink = false;
  bool has_checks = false;
  /// The table's length, once its last check has been read.
  std::atomic<std::size_t> frames = SIZE_MAX;

 private:
  void pair_off();

  std::mutex mutex_;
  std::deque<std::pair<Check, Location>> recorded_;
  std::deque<Check> decoded_;
};

}  // namespace foreflow::coding
