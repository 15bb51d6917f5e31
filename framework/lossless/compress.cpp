#include "framework/lossless/chunk.hpp"
#include "framework/lossless/job.hpp"
#include "framework/lossless/original.hpp"
#include "framework/threads/in_order.hpp"

namespace foreflow::lossless {
namespace {

/// The model's fresh start then costs about a thousandth of a chunk's bytes.
constexpr std::size_t most_chunk_frames = std::size_t{1} << 18;
constexpr std::size_t most_opening_bytes = 1024;
constexpr std::size_t most_other_bytes = std::size_t{1} << 20;  // in a record

/// Chunks of equal length, and even in number, keep two threads busy to the end.
std::size_t chunk_frames(const Original& original) {
  const std::size_t most =
      std::min(most_chunk_frames, most_chunk_samples / original.format.channels);
  const std::size_t frames = std::min<std::size_t>(original.frames.value_or(0), SIZE_MAX / 2);
  if (frames <= most) return most;
  const std::size_t chunks = 2 * ((frames + (2 * most) - 1) / (2 * most));
  return (frames + chunks - 1) / chunks;
}

/// Nothing vouches for a user's nodes, so what they have encoded is decoded once.
void verify(const Head& head, std::string_view encoded, std::size_t count,
            const std::atomic<bool>& cancelled) {
  try {
    decode_chunk(head, encoded, count, cancelled);
  } catch (const Malformed&) {
    fail(
        "the predictor gives other results frame by frame than on whole blocks, so a file that "
        "it made could not be decompressed");
  }
}

class Compression {
 public:
  using Write = std::function<void(std::string_view)>;

  Compression(const Options& options, Write write) : options_(options), write_(std::move(write)) {}

  /// For `Original::open`.
  [[nodiscard]] Original::Wait wait() {
    return [this] {
      if (workers_) workers_->poll();
      report();
      interrupted_ = options_.flags && options_.flags->hurried;
      return !interrupted_;
    };
  }

  /// `files` are those that the caller reads and writes. Returns false, having written nothing, if
  /// it was interrupted before the first frame.
  bool run(Original& original, std::vector<FileUse> files) {
    begin(original, files);
    const std::size_t each = chunk_frames(original);
    const std::vector<std::string> header = rest_of_header(original);
    std::string frames = original.read_frames(each);
    if (frames.empty() && original.refusal) std::rethrow_exception(original.refusal);
    if (frames.empty() && interrupted_) return false;
    put(head_.record());
    for (const std::string& bytes : header) put_other(bytes);
    for (; !frames.empty(); frames = original.read_frames(each)) add_chunk(std::move(frames));
    workers_->drain();
    while (put_other(original.read_other(most_other_bytes))) {
    }
    FieldWriter end;
    position_.write(end);
    end.word(chain_);
    put({Record::Kind::end, std::move(end.bytes)});
    if (original.refusal) std::rethrow_exception(original.refusal);
    warn(interrupted_ ? fmt::format("interrupted; the first {} frames are kept", position_.frames)
                      : original.warning());
    return true;
  }

  Outcome outcome;

 private:
  struct Done {
    std::size_t frames;
    EncodedChunk chunk;
  };

  void begin(Original& original, std::vector<FileUse>& files) {
    head_.format = original.format;
    if (options_.predictor) {
      head_.model = Model::carrying(*options_.predictor, options_.subgraphs, head_.format, files);
      check_files(files);
    }
    head_.opening = original.read_other(most_opening_bytes);
    if (head_.record().body.size() > most_record_bytes) {
      refuse({}, "the predictor's graphs and weights exceed the {} MiB that a file can carry",
             most_record_bytes >> 20);
    }
    position_.other_bytes = head_.opening.size();
    expected_frames_ = original.frames;
    workers_ = std::make_unique<InOrder<Done>>(
        head_.model.affordable_threads(head_.format, options_.threads),
        [this](const Done& done) { put_chunk(done); }, [this] { report(); });
  }

  static std::vector<std::string> rest_of_header(Original& original) {
    std::vector<std::string> pieces;
    while (!pieces.emplace_back(original.read_other(most_other_bytes)).empty()) {
    }
    return pieces;
  }

  void add_chunk(std::string frames) {
    workers_->add([this, frames = std::move(frames)](const std::atomic<bool>& cancelled) {
      Done done{frames.size() / head_.format.frame_bytes(), encode_chunk(head_, frames, cancelled)};
      if (options_.predictor) verify(head_, done.chunk.bytes, done.frames, cancelled);
      return done;
    });
  }

  void put_chunk(const Done& done) {
    if (++chunks_ == 2) put(head_.record());  // so that damage to the first loses nothing
    FieldWriter fields;
    position_.write(fields);
    fields.number(done.frames);
    put({Record::Kind::chunk, fields.bytes + done.chunk.bytes});
    position_.frames += done.frames;
    outcome.samples += done.frames * head_.format.channels;
    if (outcome.warnings.empty()) warn(done.chunk.warning);
  }

  /// Returns whether there were any.
  bool put_other(const std::string& bytes) {
    if (bytes.empty()) return false;
    FieldWriter fields;
    position_.write(fields);
    put({Record::Kind::other, fields.bytes + bytes});
    position_.other_bytes += bytes.size();
    return true;
  }

  void put(const Record& record) {
    write_(record.encode());
    chain_ = chained(chain_, record);
    outcome.compressed_bytes += Record::overhead + record.body.size();
  }

  void warn(const std::string& warning) {
    if (!warning.empty()) outcome.warnings.push_back(warning);
  }

  void report() const {
    if (!options_.progress) return;
    options_.progress(outcome, fraction(position_.frames, expected_frames_));
  }

  const Options& options_;
  Write write_;
  Head head_;
  Position position_;
  std::optional<std::size_t> expected_frames_;
  std::size_t chunks_ = 0;
  std::uint32_t chain_ = 0;
  bool interrupted_ = false;
  std::unique_ptr<InOrder<Done>> workers_;  ///< last, since its tasks use the rest
};

}  // namespace

Outcome compress(const std::string& input, const std::string& output, const Options& options) {
  const std::vector<FileUse> files = checked_files(input, output);
  io::ByteSource bytes(input, {});
  JobOutput out(output, is_stream(input), options);
  Compression compression(options, [&](std::string_view record) { out.file().write(record); });
  const auto original = Original::open(std::move(bytes), compression.wait());
  if (!original || !compression.run(*original, files)) {
    return {.warnings = {"interrupted before the first frame; nothing was written"}};
  }
  out.commit();
  return compression.outcome;
}

std::string compress(const Sound& sound, const Options& options) {
  std::string compressed;
  Compression compression(options, [&](std::string_view record) { compressed += record; });
  compression.run(*Original::open(sound, compression.wait()), {});
  return compressed;
}

}  // namespace foreflow::lossless
