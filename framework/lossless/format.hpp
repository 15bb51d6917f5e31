#pragma once

#include <functional>

#include "framework/io/byte_source.hpp"
#include "framework/lossless/fields.hpp"
#include "framework/lossless/model.hpp"
#include "framework/lossless/pcm_format.hpp"

// The records of a compressed file. docs/compression.md gives their form.
namespace foreflow::lossless {

inline constexpr std::size_t most_chunk_samples = std::size_t{1} << 22;
inline constexpr std::size_t most_record_bytes = std::size_t{32} << 20;

struct Record {
  enum class Kind : char { head = 'H', chunk = 'C', other = 'O', end = 'E' };
  /// Before and after the body: the marker, the kind, the size and the checksum.
  static constexpr std::size_t overhead = 12;

  [[nodiscard]] std::string encode() const;

  Kind kind;
  std::string body;
};

/// What every chunk depends on.
struct Head {
  [[nodiscard]] Record record() const;
  /// Refuses a later version; `name` is for the message.
  static Head decode(const Record& record, const std::string& name);

  PcmFormat format;
  Model model;
  /// The first bytes of a WAV file, without which the rest could not be played.
  std::string opening;
};

/// How much of the original comes before a record. Each but the head starts with this.
struct Position {
  void write(FieldWriter& fields) const;
  static Position read(FieldReader& fields);
  bool operator==(const Position&) const = default;

  std::uint64_t frames = 0;
  std::uint64_t other_bytes = 0;  ///< of a WAV file, that are not samples
};

/// A checksum of all records so far, by which the end finds one that was dropped or exchanged.
std::uint32_t chained(std::uint32_t chain, const Record& record);

/// Finds the records whose checksums are right, and passes over anything between them.
class RecordReader {
 public:
  /// `wait` is called before each read.
  RecordReader(io::ByteSource& bytes, std::function<void()> wait)
      : bytes_(bytes), wait_(std::move(wait)) {}

  /// Nothing at the end, or after more junk than a few damaged records could be.
  std::optional<Record> next();
  [[nodiscard]] bool is_at_end() { return peek(1).empty(); }
  [[nodiscard]] std::uint64_t skipped_bytes() const { return skipped_; }

 private:
  std::string_view peek(std::size_t count);
  std::optional<Record> record_here();

  io::ByteSource& bytes_;
  std::function<void()> wait_;
  std::uint64_t skipped_ = 0;
  std::uint64_t checked_in_vain_ = 0;  ///< bytes, since the last record
};

}  // namespace foreflow::lossless
