#include <algorithm>

#include "framework/io/sound/encoders.hpp"
#include "framework/io/sound/pcm_header.hpp"

namespace foreflow::io {
namespace {

class PcmWriter final : public AudioWriter {
 public:
  PcmWriter(OutputFile& file, AudioFormat format, std::size_t most_samples)
      : file_(file), format_(std::move(format)), encoder_(format_.encoding, most_samples) {
    if (is_big_endian()) swapped_.reserve(most_samples * bytes_per_sample(format_.encoding));
    file_.write(PcmHeader(format_, std::nullopt).bytes());
  }

  void write(std::span<const double> samples) override {
    std::string_view bytes = encoder_(samples);
    if (format_.extension == ".aiff" && data_bytes_ + bytes.size() > PcmHeader::most_aiff_bytes) {
      fail("an AIFF file holds at most 2 GiB; write WAV or FLAC instead");
    }
    if (is_big_endian()) {
      swapped_ = bytes;
      swap_bytes(format_.encoding, swapped_);
      bytes = swapped_;
    }
    file_.write(bytes);
    data_bytes_ += bytes.size();
    if (file_.is_in_place()) update_header();
  }

  void close() override {
    if (!file_.is_regular()) return;
    update_header();
    const bool has_chunks = format_.extension != ".au";
    if (has_chunks && data_bytes_ % 2 != 0) file_.write(std::string(1, '\0'));
  }

  [[nodiscard]] const Clipper& clipper() const override { return encoder_.clipper; }

 private:
  [[nodiscard]] bool is_big_endian() const { return format_.extension != ".wav"; }
  void update_header() { file_.write_at(0, PcmHeader(format_, data_bytes_).bytes()); }

  OutputFile& file_;
  AudioFormat format_;
  Encoder encoder_;
  std::string swapped_;
  std::uint64_t data_bytes_ = 0;
};

}  // namespace

std::unique_ptr<AudioWriter> make_pcm_writer(OutputFile& file, const AudioFormat& format,
                                             std::size_t block) {
  const std::size_t most_samples = std::max<std::size_t>(block, 1024) * format.channels;
  return std::make_unique<PcmWriter>(file, format, most_samples);
}

}  // namespace foreflow::io
