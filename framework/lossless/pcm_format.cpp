#include "framework/lossless/pcm_format.hpp"

namespace foreflow::lossless {

std::vector<double> PcmFormat::samples_in(std::string bytes) const {
  if (origin == Origin::big_endian_wav) io::swap_bytes(encoding(), bytes);
  std::vector<double> samples(bytes.size() / sample_bytes);
  io::decode(encoding(), bytes, samples);
  return samples;
}

std::string PcmFormat::bytes_of(std::span<const double> samples) const {
  std::string bytes(io::Encoder(encoding(), samples.size())(samples));
  if (origin == Origin::big_endian_wav) io::swap_bytes(encoding(), bytes);
  return bytes;
}

std::vector<std::int32_t> PcmFormat::integers_of(std::span<const double> samples) const {
  std::vector<std::int32_t> integers(samples.size());
  std::ranges::transform(samples, integers.begin(), [this](double sample) {
    return static_cast<std::int32_t>(sample * full_scale());
  });
  return integers;
}

}  // namespace foreflow::lossless
