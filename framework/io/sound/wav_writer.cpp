#include <algorithm>
#include <cstring>

#include "framework/io/sound/audio_writer.hpp"

namespace foreflow::io {
namespace {

class WavWriter final : public AudioWriter {
 public:
  WavWriter(OutputFile& file, AudioFormat format, std::size_t block)
      : file_(file),
        format_(std::move(format)),
        encoder_(format_.encoding, std::max<std::size_t>(block, 1024) * format_.channels) {
    const auto header = wav_header(format_, std::nullopt);
    file_.write({header.data(), header.size()});
  }

  void write(std::span<const double> samples) override {
    const std::string_view bytes = encoder_(samples);
    file_.write(bytes);
    data_bytes_ += bytes.size();
    if (file_.is_in_place()) update_header();
  }

  void close() override {
    if (!file_.is_regular()) return;
    update_header();
    if (data_bytes_ % 2 != 0) file_.write(std::string(1, '\0'));
  }

  [[nodiscard]] const Clipper& clipper() const override { return encoder_.clipper; }

 private:
  void update_header() {
    const auto header = wav_header(format_, data_bytes_);
    file_.write_at(0, {header.data(), header.size()});
  }

  OutputFile& file_;
  AudioFormat format_;
  Encoder encoder_;
  std::uint64_t data_bytes_ = 0;
};

}  // namespace

std::array<char, 80> wav_header(const AudioFormat& format,
                                std::optional<std::uint64_t> data_bytes) {
  constexpr std::uint64_t unknown = 0xFFFFFFFF;
  std::array<char, 80> header{};
  char* next = header.data();
  const auto name = [&](const char* text) { next = std::copy_n(text, 4, next); };
  const auto number = [&](std::uint64_t value, std::size_t size) {
    std::memcpy(std::exchange(next, next + size), &value, size);
  };
  const std::uint64_t data = data_bytes.value_or(0);
  const std::uint64_t riff = header.size() - 8 + data + (data % 2);
  const std::size_t sample_bytes = bytes_per_sample(format.encoding);
  const std::size_t frame_bytes = format.channels * sample_bytes;
  const auto rate = static_cast<std::uint64_t>(format.rate);
  const bool large = riff >= unknown;
  const bool fits = data_bytes && !large;

  name(large ? "RF64" : "RIFF");
  number(fits ? riff : unknown, 4);
  name("WAVE");
  name(large ? "ds64" : "JUNK");  // readers skip the room that is kept for the long sizes
  number(28, 4);
  number(riff, 8);
  number(data, 8);
  number(data / frame_bytes, 8);
  number(0, 4);
  name("fmt ");
  number(16, 4);
  number(format.encoding <= Encoding::f32 ? 3 : 1, 2);
  number(format.channels, 2);
  number(rate, 4);
  number(rate * frame_bytes, 4);
  number(frame_bytes, 2);
  number(8 * sample_bytes, 2);
  name("data");
  number(fits ? data : unknown, 4);
  return header;
}

std::unique_ptr<AudioWriter> make_wav_writer(OutputFile& file, const AudioFormat& format,
                                             std::size_t block) {
  return std::make_unique<WavWriter>(file, format, block);
}

}  // namespace foreflow::io
