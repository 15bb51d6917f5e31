#include "framework/io/mpeg_frame.hpp"
#include "framework/io/sound/decoders.hpp"
#include "framework/io/sound_signature.hpp"

namespace foreflow::io {
namespace {

std::unique_ptr<FrameReader> open_part(Container container, ByteSource& bytes) {
  switch (container) {
    case Container::wav:
      return open_wav(bytes);
    case Container::aiff:
      return open_aiff(bytes);
    case Container::au:
      return open_au(bytes);
    case Container::flac:
      return open_flac(bytes);
    case Container::ogg:
      return open_ogg(bytes);
    case Container::mpeg:
      return open_mpeg(bytes);
    case Container::other:
      break;
  }
  return nullptr;
}

/// Reads a sound file, and then any others that were appended to it, as by `cat`.
class AudioReader final : public FrameReader {
 public:
  explicit AudioReader(ByteSource bytes) : bytes_(std::move(bytes)) {
    while (!part_) {
      try {
        open_first_part();
      } catch (const Stalled&) {  // NOLINT(bugprone-empty-catch): the header is worth waiting for
      }
    }
    channels = part_->channels;
    rate = part_->rate;
    frames = part_->frames;
    precision = part_->precision;
    piped = !bytes_.size();
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    try {
      while (part_ || open_next_part()) {
        const std::size_t count = part_->read(samples).value_or(0);
        delivered_ += count;
        if (count > 0) return count;
        if (damage_.empty()) damage_ = part_->warning();
        part_.reset();
      }
      return 0;
    } catch (const Stalled&) {
      return std::nullopt;
    }
  }

  [[nodiscard]] std::string warning() const override {
    if (!damage_.empty()) return damage_;
    if (part_ && !part_->warning().empty()) return part_->warning();
    if (junk_before_sound_ == 0 && junk_ <= most_harmless_junk) return "";
    return fmt::format("'{}' is damaged: {} bytes that are not sound were skipped", bytes_.name(),
                       junk_before_sound_ + junk_);
  }

 private:
  void open_first_part() {
    if (bytes_.consumed() > 0 || starts_with_sound()) {
      const auto container = find_part();
      if (!container)
        refuse({bytes_.name()}, "this holds no sound; use WAV, FLAC, Ogg, MP3 or AIFF");
      part_ = open_part(*container, bytes_);
    }
    if (part_) return;
    if (bytes_.consumed() > 0 && !bytes_.size()) refuse_encoding();
    part_ = open_with_sndfile(bytes_);
    took_everything_ = true;
  }

  bool open_next_part() {
    const auto container = took_everything_ ? std::nullopt : find_part();
    if (!container) return false;
    part_ = open_part(*container, bytes_);
    if (!part_) refuse_encoding();
    if (part_->channels == channels && part_->rate == rate) return true;
    refuse(
        {bytes_.name()},
        "after {} frames it changes from {}-channel sound at {} Hz to {}-channel sound at {} Hz; "
        "read the parts one by one, or convert them before joining them",
        delivered_, channels, rate, part_->channels, part_->rate);
  }

  bool starts_with_sound() {
    std::string_view start = bytes_.peek(signature_size);
    if (start.empty()) refuse({bytes_.name()}, "this is empty, so it is not a sound file");
    while (!begins_as_sound(start)) {
      if (start.size() >= mpeg_run_size || bytes_.ended()) return false;
      start = bytes_.peek(start.size() + 1);
    }
    return true;
  }

  /// Passes over everything before the next sound file.
  std::optional<Container> find_part() {
    while (true) {
      const std::string_view next = bytes_.peek(signature_size);
      if (next.empty()) return std::nullopt;
      if (const auto container = container_of(next)) {
        junk_before_sound_ += std::exchange(junk_, 0);
        return container;
      }
      if (MpegFrame::at(next) && next.size() < mpeg_run_size && !bytes_.ended()) {
        bytes_.peek(next.size() + 1);
      } else if (const std::size_t size = filler_size(next)) {
        bytes_.consume(size);
      } else {
        bytes_.consume(1);
        ++junk_;
      }
    }
  }

  [[noreturn]] void refuse_encoding() const {
    refuse({bytes_.name()},
           "the sound at byte {} is of a kind that can be read only as a file of its own",
           bytes_.consumed());
  }

  ByteSource bytes_;
  std::unique_ptr<FrameReader> part_;
  bool took_everything_ = false;
  std::size_t delivered_ = 0;
  std::string damage_;
  std::size_t junk_before_sound_ = 0;
  std::size_t junk_ = 0;
};

}  // namespace

std::unique_ptr<FrameReader> open_audio(ByteSource bytes) {
  return std::make_unique<AudioReader>(std::move(bytes));
}

std::unique_ptr<FrameReader> open_audio(const std::string& path, const Location& named_at) {
  return open_audio(ByteSource(path, named_at));
}

}  // namespace foreflow::io
