#include <sys/mman.h>

#include "framework/io/destination.hpp"
#include "framework/lossless/chunk.hpp"
#include "framework/lossless/restorer.hpp"
#include "framework/threads/in_order.hpp"

namespace foreflow::lossless {
namespace {

class Decompression {
 public:
  using Open = std::function<std::unique_ptr<Restorer>(const PcmFormat&)>;

  Decompression(io::ByteSource bytes, const Options& options, std::size_t most_samples)
      : bytes_(std::move(bytes)), options_(options), most_samples_(most_samples) {}

  /// Restores all that it can. Refuses input of which that is nothing.
  void run(const Open& open) {
    const std::vector<Record> early = read_to_head();
    workers_ = std::make_unique<InOrder<Piece>>(
        head_.model.affordable_threads(head_.format, options_.threads),
        [this](const Piece& piece) { put(piece); }, [this] { report(); });
    restorer_ = open(head_.format);
    put({{}, 0, head_.opening});
    for (const Record& record : early) take(record);
    while (!ended_) {
      const std::optional<Record> record = records_.next();
      if (!record) break;
      take(*record);
    }
    workers_->drain();
    restorer_->close();
    note_flaws();
  }

  [[nodiscard]] Outcome outcome() const {
    return {position_.frames * head_.format.channels, input_done_};
  }

  /// `remedy` says what can be had all the same.
  void fail_if_damaged(std::string_view remedy) const {
    if (flaws_.empty()) return;
    std::string lines;
    for (const std::string& flaw : flaws_) lines += "\n  " + flaw;
    throw Failure({bytes_.name()}, fmt::format("this is damaged; {}:{}", remedy, lines));
  }

 private:
  /// A part of the original: frames, or else other bytes.
  struct Piece {
    Position position;
    std::size_t frames = 0;
    std::optional<std::string> bytes{};  ///< none for frames that would not decode
    std::size_t input_end = 0;
  };

  /// If the first head is damaged, there is another after the first chunk.
  std::vector<Record> read_to_head() {
    std::vector<Record> early;
    while (bytes_.consumed() < 4 * most_record_bytes && early.size() < 1000) {
      const std::optional<Record> record = records_.next();
      if (!record) break;
      early.push_back(*record);
      if (record->kind != Record::Kind::head) continue;
      try {
        head_ = Head::decode(*record, bytes_.name());
        return early;
      } catch (const Malformed&) {
        break;
      }
    }
    refuse({bytes_.name()}, "{}",
           early.empty() ? "this was not made by `foreflow compress`, or only its start is left"
                         : "this is damaged: its head is lost, so none of it can be decoded");
  }

  void take(const Record& record) {
    if (ended_) return;
    try {
      if (record.kind != Record::Kind::head) take_part(record);
    } catch (const Malformed&) {
      note("a record makes no sense");
    }
    chain_ = chained(chain_, record);
  }

  void take_part(const Record& record) {
    FieldReader fields{record.body};
    Piece piece{.position = Position::read(fields), .input_end = bytes_.consumed()};
    // No record, lost or not, stands for more than a chunk, so a claim cannot fill the disk.
    const std::uint64_t most = ((bytes_.consumed() / Record::overhead) + 1) * most_chunk_samples;
    require(piece.position.frames <= most / head_.format.channels &&
            piece.position.other_bytes <= most);
    if (record.kind == Record::Kind::chunk) {
      piece.frames = fields.number(1, most_chunk_samples / head_.format.channels);
    }
    if (piece.position.frames + piece.frames > most_samples_ / head_.format.channels) {
      refuse({bytes_.name()},
             "this holds more than the limit of {} samples; decompress it to a file",
             most_samples_);
    }
    if (piece.frames > 0) return add_chunk(piece, std::string(fields.bytes));
    require(record.kind == Record::Kind::other || record.kind == Record::Kind::end);
    if (record.kind == Record::Kind::end) {
      is_as_written_ = fields.word() == chain_;
      ended_ = true;
    }
    piece.bytes = ended_ ? "" : fields.bytes;
    workers_->drain();
    put(piece);
  }

  void add_chunk(const Piece& blank, std::string encoded) {
    workers_->add([this, blank, encoded = std::move(encoded)](const std::atomic<bool>& cancelled) {
      Piece piece = blank;
      try {
        piece.bytes = decode_chunk(head_, encoded, piece.frames, cancelled);
      } catch (const Malformed&) {
        piece.bytes.reset();
      }
      return piece;
    });
  }

  void put(const Piece& piece) {
    input_done_ = piece.input_end;
    if (piece.position.frames < position_.frames ||
        piece.position.other_bytes < position_.other_bytes) {
      return note("a record is out of order, and was left out");
    }
    if (!piece.bytes) {
      return note(fmt::format("the chunk at frame {} does not decode to its checksum",
                              piece.position.frames));
    }
    fill_up_to(piece.position);
    if (piece.frames > 0) {
      restorer_->put_frames(*piece.bytes);
      position_.frames += piece.frames;
    } else {
      restorer_->put_other(*piece.bytes);
      position_.other_bytes += piece.bytes->size();
    }
  }

  /// What is lost keeps its length, so that the rest stays in its place.
  void fill_up_to(const Position& next) {
    if (position_.frames == 0) fill_other(next.other_bytes);
    fill_frames(next.frames);
    fill_other(next.other_bytes);
  }

  void fill_frames(std::uint64_t end) {
    if (position_.frames == end) return;
    const auto rate = static_cast<double>(head_.format.rate);
    note(fmt::format("frames {} to {} ({:.2f} to {:.2f} s) are lost", position_.frames, end - 1,
                     static_cast<double>(position_.frames) / rate,
                     static_cast<double>(end) / rate));
    for (const std::size_t channels = head_.format.channels; position_.frames < end; report()) {
      const std::size_t count = std::min(end - position_.frames, fill_step / channels);
      restorer_->put_frames(head_.format.bytes_of(std::vector<double>(count * channels)));
      position_.frames += count;
    }
  }

  void fill_other(std::uint64_t end) {
    if (position_.other_bytes == end) return;
    note(fmt::format("{} bytes that are not samples are lost", end - position_.other_bytes));
    for (const std::string zeros(fill_step, '\0'); position_.other_bytes < end; report()) {
      const std::size_t count = std::min(end - position_.other_bytes, fill_step);
      restorer_->put_other(std::string_view(zeros).substr(0, count));
      position_.other_bytes += count;
    }
  }

  void note_flaws() {
    if (!ended_) {
      flaws_.push_back(
          fmt::format("it is cut short or has lost its end, after {} frames", position_.frames));
    } else if (!records_.is_at_end()) {
      flaws_.push_back(
          fmt::format("what follows its end at byte {} was not read", bytes_.consumed()));
    }
    if (!flaws_.empty()) return;
    if (records_.skipped_bytes() > 0) {
      note(fmt::format("{} bytes were skipped, but no frame is missing", records_.skipped_bytes()));
    } else if (!is_as_written_) {
      note("its records are not those that were written, so any of its frames may be wrong");
    }
  }

  void note(std::string flaw) {
    constexpr std::size_t most_listed = 100;
    if (flaws_.size() < most_listed) flaws_.push_back(std::move(flaw));
    if (flaws_.size() == most_listed) flaws_.emplace_back("and perhaps more");
  }

  void report() const {
    if (options_.progress) options_.progress(outcome(), fraction(input_done_, bytes_.size()));
  }

  static constexpr std::uint64_t fill_step = 1 << 16;

  io::ByteSource bytes_;
  const Options& options_;
  std::size_t most_samples_;
  RecordReader records_{bytes_, [this] {
                          if (workers_) workers_->poll();
                          report();
                        }};
  Head head_;
  std::unique_ptr<Restorer> restorer_;
  Position position_;
  std::size_t input_done_ = 0;
  std::uint32_t chain_ = 0;
  bool ended_ = false;
  bool is_as_written_ = false;
  std::vector<std::string> flaws_;
  std::unique_ptr<InOrder<Piece>> workers_;  ///< last, since its tasks use the rest
};

io::ByteSource as_source(std::string_view bytes) {
  Descriptor file(memfd_create("compressed", MFD_CLOEXEC));
  for (std::size_t at = 0; at < bytes.size();) {
    const ssize_t written =
        pwrite(file.get(), &bytes[at], bytes.size() - at, static_cast<off_t>(at));
    if (written < 0) fail("cannot hold the compressed sound: {}", system_error_text());
    at += written;
  }
  return {std::move(file), "the compressed sound"};
}

}  // namespace

Outcome decompress(const std::string& input, const std::string& output, const Options& options) {
  checked_files(input, output);
  JobOutput out(output, false, options);
  Decompression decompression(io::ByteSource(input, {}), options, SIZE_MAX);
  decompression.run([&](const PcmFormat& format) { return Restorer::into(out, format); });
  // An earlier file may well be the better copy.
  if (const Destination to(output); to.holds_earlier_file() && !is_empty(to.path)) {
    decompression.fail_if_damaged("the earlier output is kept, so name a new file to get the rest");
  }
  out.commit();
  decompression.fail_if_damaged("the output has the rest, with silence for lost frames");
  return decompression.outcome();
}

Sound decompress(std::string_view compressed, const Options& options) {
  Sound sound;
  Decompression decompression(as_source(compressed), options, options.most_samples);
  decompression.run([&](const PcmFormat& format) { return Restorer::into(sound, format); });
  decompression.fail_if_damaged("decompress it to a file to get the rest");
  return sound;
}

}  // namespace foreflow::lossless
