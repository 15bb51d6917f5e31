#include <algorithm>
#include <cstdio>

#include "framework/io/sound/encoders.hpp"
#include "framework/io/sound/sndfile_handle.hpp"

namespace foreflow::io {
namespace {

/// The file as libsndfile sees it. A codec goes back to complete its header, which a pipe has to
/// do without. libsndfile loses the errors of writes, so they are kept here.
class Destination {
 public:
  /// With no `file`, the bytes go nowhere.
  explicit Destination(OutputFile* file) : file_(file) {}

  SNDFILE* open(SF_INFO info) {
    SF_VIRTUAL_IO calls{
        .get_filelen = [](void* self) { return static_cast<Destination*>(self)->size_; },
        .seek = [](sf_count_t offset, int whence,
                   void* self) { return static_cast<Destination*>(self)->seek(offset, whence); },
        .read = [](void*, sf_count_t, void*) { return sf_count_t{0}; },
        .write =
            [](const void* bytes, sf_count_t count, void* self) {
              static_cast<Destination*>(self)->write(
                  {static_cast<const char*>(bytes), static_cast<std::size_t>(count)});
              return count;
            },
        .tell = [](void* self) { return static_cast<Destination*>(self)->position_; }};
    return sf_open_virtual(&calls, SFM_WRITE, &info, this);
  }

  /// Throws what the first write that failed threw.
  void check() const {
    if (failure_) std::rethrow_exception(failure_);
  }

  [[nodiscard]] bool can_go_back() const { return file_ && file_->is_regular(); }

  /// Later bytes go nowhere.
  void abandon() { file_ = nullptr; }

 private:
  sf_count_t seek(sf_count_t offset, int whence) {
    if (whence == SEEK_SET) return position_ = offset;
    return position_ = offset + (whence == SEEK_CUR ? position_ : size_);
  }

  void write(std::string_view bytes) noexcept {
    const std::string_view rewritten = bytes.substr(0, static_cast<std::size_t>(size_ - position_));
    try {
      if (can_go_back() && !rewritten.empty()) {
        file_->write_at(static_cast<std::size_t>(position_), rewritten);
      }
      if (file_) file_->write(bytes.substr(rewritten.size()));
    } catch (...) {
      failure_ = std::current_exception();
      abandon();
    }
    position_ += static_cast<sf_count_t>(bytes.size());
    size_ = std::max(size_, position_);
  }

  OutputFile* file_;
  sf_count_t position_ = 0;
  sf_count_t size_ = 0;
  std::exception_ptr failure_;
};

SF_INFO info_of(const AudioFormat& format) {
  SF_INFO info{};
  info.samplerate = static_cast<int>(format.rate);
  info.channels = static_cast<int>(format.channels);
  if (format.extension == ".ogg") info.format = SF_FORMAT_OGG | SF_FORMAT_VORBIS;
  if (format.extension == ".opus") info.format = SF_FORMAT_OGG | SF_FORMAT_OPUS;
  if (format.extension == ".mp3") info.format = SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III;
  if (format.extension == ".flac") {
    info.format =
        SF_FORMAT_FLAC | (format.encoding == Encoding::s16 ? SF_FORMAT_PCM_16 : SF_FORMAT_PCM_24);
  }
  return info;
}

class CompressedWriter final : public AudioWriter {
 public:
  CompressedWriter(Destination destination, const AudioFormat& format)
      : destination_(std::move(destination)),
        buffer_(buffer_frames * format.channels),
        bits_(is_lossy(format.extension) ? 0 : Precision::of(format.encoding).bits) {
    std::string problem;
    file_ = open_sndfile([&] { return destination_.open(info_of(format)); }, problem);
    if (!file_) fail_with(problem);
    // libsndfile's own scaling to integers does not round-trip.
    if (bits_ != 0) sf_command(file_.get(), SFC_SET_NORM_DOUBLE, nullptr, SF_FALSE);
    if (format.extension == ".mp3" && !destination_.can_go_back()) use_constant_bit_rate();
  }

  ~CompressedWriter() override { destination_.abandon(); }

  void write(std::span<const double> samples) override {
    while (!samples.empty()) {
      const std::size_t count = std::min(samples.size(), buffer_.size());
      for (std::size_t i = 0; i < count; ++i) {
        buffer_[i] = bits_ != 0 ? clipper_.quantise(samples[i], bits_) : clipper_(samples[i]);
      }
      const auto wanted = static_cast<sf_count_t>(count);
      if (sf_write_double(file_.get(), buffer_.data(), wanted) != wanted) {
        fail_with(sf_strerror(file_.get()));
      }
      destination_.check();
      samples = samples.subspan(count);
      is_empty_ = false;
    }
  }

  void close() override {
    // A codec starts with its first frame, and asking for the header after that would restart it.
    // The lossy ones make no valid file without a frame.
    if (is_empty_ && bits_ != 0) sf_command(file_.get(), SFC_UPDATE_HEADER_NOW, nullptr, 0);
    if (is_empty_ && bits_ == 0) write(std::span(buffer_).first(buffer_.size() / buffer_frames));
    if (const int error = sf_close(file_.release())) fail_with(sf_error_number(error));
    destination_.check();
  }

  [[nodiscard]] const Clipper& clipper() const override { return clipper_; }

 private:
  static constexpr std::size_t buffer_frames = 1024;

  /// Without a header, many readers work out the length from the first frame, and stop there.
  void use_constant_bit_rate() {
    int mode = SF_BITRATE_MODE_CONSTANT;
    double compression = 0.55;  // 160 kbit/s at 44.1 kHz
    sf_command(file_.get(), SFC_SET_BITRATE_MODE, &mode, sizeof mode);
    sf_command(file_.get(), SFC_SET_COMPRESSION_LEVEL, &compression, sizeof compression);
  }

  [[noreturn]] static void fail_with(std::string_view message) {
    fail("cannot write sound in this format: {}", message);
  }

  Destination destination_;
  SndfileHandle file_{nullptr, sf_close};
  std::vector<double> buffer_;
  Clipper clipper_;
  int bits_;  ///< 0 for a lossy codec
  bool is_empty_ = true;
};

}  // namespace

std::unique_ptr<AudioWriter> make_compressed_writer(OutputFile& file, const AudioFormat& format) {
  return std::make_unique<CompressedWriter>(Destination(&file), format);
}

bool can_compress(const AudioFormat& format) {
  try {
    CompressedWriter(Destination(nullptr), format).write(std::vector(format.channels, 0.0));
    return true;
  } catch (const Failure&) {
    return false;
  }
}

}  // namespace foreflow::io
