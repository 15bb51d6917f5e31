#include <algorithm>
#include <cmath>
#include <map>

#include "framework/base/text.hpp"
#include "framework/io/sound/audio_writer.hpp"
#include "framework/io/sound/sndfile_handle.hpp"

namespace foreflow::io {
namespace {

const std::map<std::string, int>& containers() {
  static const std::map<std::string, int> by_extension{
      {".wav", SF_FORMAT_WAV},
      {".flac", SF_FORMAT_FLAC},
      {".aiff", SF_FORMAT_AIFF},
      {".au", SF_FORMAT_AU},
      {".ogg", SF_FORMAT_OGG | SF_FORMAT_VORBIS},
      {".opus", SF_FORMAT_OGG | SF_FORMAT_OPUS},
      {".mp3", SF_FORMAT_MPEG | SF_FORMAT_MPEG_LAYER_III}};
  return by_extension;
}

SF_INFO info_of(const AudioFormat& format) {
  constexpr std::array subtypes{SF_FORMAT_DOUBLE, SF_FORMAT_FLOAT,  SF_FORMAT_PCM_16,
                                SF_FORMAT_PCM_24, SF_FORMAT_PCM_32, SF_FORMAT_PCM_U8};
  SF_INFO info{};
  info.samplerate = static_cast<int>(format.rate);
  info.channels = static_cast<int>(format.channels);
  info.format = containers().at(format.extension);
  if ((info.format & SF_FORMAT_SUBMASK) == 0) {
    info.format |= subtypes[static_cast<std::size_t>(format.encoding)];
  }
  return info;
}

class SndfileWriter final : public AudioWriter {
 public:
  SndfileWriter(OutputFile& file, const AudioFormat& format)
      : output_(file), buffer_(1024 * format.channels) {
    SF_INFO info = info_of(format);
    const int subtype = info.format & SF_FORMAT_SUBMASK;
    if (subtype >= SF_FORMAT_PCM_16 && subtype <= SF_FORMAT_PCM_32) bits_ = 8 * subtype;
    errno = 0;
    std::string problem;
    file_ = open_sndfile(file.descriptor(), SFM_WRITE, info, problem);
    if (!file_) fail_with(problem);
    sf_command(file_.get(), SFC_SET_ADD_PEAK_CHUNK, nullptr, SF_FALSE);
    // libsndfile's own scaling to integers does not round-trip.
    if (bits_ != 0) sf_command(file_.get(), SFC_SET_NORM_DOUBLE, nullptr, SF_FALSE);
    if (file.is_in_place()) sf_command(file_.get(), SFC_SET_UPDATE_HEADER_AUTO, nullptr, SF_TRUE);
    has_short_sizes_ = format.extension == ".aiff";
  }

  void write(std::span<const double> samples) override {
    while (!samples.empty()) {
      const std::size_t count = std::min(samples.size(), buffer_.size());
      for (std::size_t i = 0; i < count; ++i) {
        buffer_[i] = bits_ != 0 ? clipper_.quantise(samples[i], bits_) : clipper_(samples[i]);
      }
      errno = 0;
      const auto wanted = static_cast<sf_count_t>(count);
      if (sf_write_double(file_.get(), buffer_.data(), wanted) != wanted || disk_is_full()) {
        fail_with(sf_strerror(file_.get()));
      }
      samples = samples.subspan(count);
    }
    if (has_short_sizes_ && lseek(output_.descriptor(), 0, SEEK_CUR) > 0x7F000000) {
      fail("an AIFF file holds at most 2 GiB; write WAV or FLAC instead");
    }
  }

  void close() override {
    errno = 0;
    // sf_close reports no error when its last write fails.
    if (const int error = sf_close(file_.release()); error != 0 || disk_is_full()) {
      fail_with(sf_error_number(error));
    }
  }

  [[nodiscard]] const Clipper& clipper() const override { return clipper_; }

 private:
  static bool disk_is_full() { return errno == ENOSPC || errno == EFBIG || errno == EDQUOT; }

  [[noreturn]] void fail_with(std::string_view message) const {
    if (disk_is_full() || errno == EPIPE) output_.fail_to_write();
    fail("cannot write sound in this format: {}", message);
  }

  OutputFile& output_;
  SndfileHandle file_{nullptr, sf_close};
  std::vector<double> buffer_;
  Clipper clipper_;
  int bits_ = 0;
  bool has_short_sizes_ = false;
};

}  // namespace

void check_format(const AudioFormat& format, const Location& where) {
  if (!containers().contains(format.extension)) {
    std::vector<std::string> known;
    for (const auto& entry : containers()) known.push_back(entry.first);
    refuse(where, "cannot write a {} file; {}", quote(format.extension),
           suggest(format.extension, known));
  }
  const SF_INFO info = info_of(format);
  if (format.rate != info.samplerate || sf_format_check(&info) == SF_FALSE) {
    refuse(where, "a {} file cannot hold {} channels at {} Hz in this 'format'; change one of them",
           format.extension, format.channels, format.rate);
  }
}

std::unique_ptr<AudioWriter> make_sndfile_writer(OutputFile& file, const AudioFormat& format) {
  return std::make_unique<SndfileWriter>(file, format);
}

}  // namespace foreflow::io
