#include "framework/io/encoding.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "framework/node/elementwise.hpp"

namespace foreflow::io {
namespace {

constexpr std::array<std::string_view, 6> names{"f64", "f32", "s16", "s24", "s32", "u8"};
constexpr std::array<std::size_t, 6> sizes{8, 4, 2, 3, 4, 1};

/// Reads `Size` bytes into the top of a `Stored`, and converts that.
template <class Stored, std::size_t Size = sizeof(Stored), class Convert>
void unpack(std::string_view bytes, std::span<double> samples, Convert convert) {
  vectorised([=] {
    for (std::size_t i = 0; i < samples.size(); ++i) {
      Stored stored{};
      std::memcpy(reinterpret_cast<char*>(&stored) + sizeof stored - Size, &bytes[i * Size], Size);
      samples[i] = convert(stored);
    }
  });
}

/// Writes the low `Size` bytes of each converted sample.
template <std::size_t Size, class Convert>
void pack(std::span<const double> samples, char* bytes, Convert convert) {
  for (std::size_t i = 0; i < samples.size(); ++i) {
    const auto stored = convert(samples[i]);
    std::memcpy(bytes + (i * Size), &stored, Size);
  }
}

double audible(double sample) {
  return is_missing(sample) ? 0 : sample;
}

}  // namespace

Encoding encoding_named(std::string_view name) {
  return static_cast<Encoding>(std::ranges::find(names, name) - names.begin());
}

std::size_t bytes_per_sample(Encoding encoding) {
  return sizes[std::to_underlying(encoding)];
}

Precision Precision::of(Encoding encoding) {
  constexpr std::array significant{53, 24, 16, 24, 32, 8};
  return {significant[std::to_underlying(encoding)], is_floating(encoding)};
}

void Precision::include(Precision other) {
  bits = std::max(bits, other.bits);
  floating = floating || other.floating;
}

Encoding Precision::encoding() const {
  if (floating) return bits <= 24 ? Encoding::f32 : Encoding::f64;
  if (bits <= 16) return Encoding::s16;
  return bits <= 24 ? Encoding::s24 : Encoding::s32;
}

void swap_bytes(Encoding encoding, std::span<char> bytes) {
  const std::size_t size = bytes_per_sample(encoding);
  for (std::size_t at = 0; at < bytes.size(); at += size) {
    std::ranges::reverse(bytes.subspan(at, size));
  }
}

void decode(Encoding encoding, std::string_view bytes, std::span<double> samples) {
  const auto real = [](double sample) { return admit(sample); };
  const auto fraction = [](std::int32_t sample) { return sample * 0x1p-31; };
  switch (encoding) {
    case Encoding::f64:
      return unpack<double>(bytes, samples, real);
    case Encoding::f32:
      return unpack<float>(bytes, samples, real);
    case Encoding::s16:
      return unpack<std::int16_t>(bytes, samples, [](int sample) { return sample * 0x1p-15; });
    case Encoding::s24:
      return unpack<std::int32_t, 3>(bytes, samples, fraction);
    case Encoding::s32:
      return unpack<std::int32_t>(bytes, samples, fraction);
    case Encoding::u8:
      return unpack<std::uint8_t>(bytes, samples,
                                  [](int sample) { return (sample - 128) * 0x1p-7; });
  }
}

std::size_t finite_frames(std::span<const double> samples, std::size_t width) {
  std::size_t infinite = 0;
  vectorised([&] {
    for (const double sample : samples) infinite += std::abs(sample) == HUGE_VAL ? 1 : 0;
  });
  if (infinite == 0) return samples.size() / width;
  const auto first =
      std::ranges::find_if(samples, [](double sample) { return std::isinf(sample); });
  return static_cast<std::size_t>(first - samples.begin()) / width;
}

double Clipper::operator()(double sample) {
  clipped_ += std::abs(sample) > 1 ? 1 : 0;
  return std::clamp(audible(sample), -1.0, 1.0);
}

std::int32_t Clipper::quantise(double sample, int bits) {
  const auto full = static_cast<double>(std::int64_t{1} << (bits - 1));
  return static_cast<std::int32_t>(std::lrint(std::min((*this)(sample)*full, full - 1)));
}

void Clipper::add_warning(std::vector<std::string>& warnings) const {
  if (clipped_ == 0) return;
  warnings.push_back(fmt::format(
      "{} samples were beyond full scale and were clipped; put a 'gain' before it", clipped_));
}

Encoder::Encoder(Encoding encoding, std::size_t most_samples) : encoding_(encoding) {
  bytes_.reserve(most_samples * bytes_per_sample(encoding));
}

std::string_view Encoder::operator()(std::span<const double> samples) {
  bytes_.resize(samples.size() * bytes_per_sample(encoding_));
  char* bytes = bytes_.data();
  switch (encoding_) {
    case Encoding::f64:
      pack<8>(samples, bytes, [](double x) { return audible(x); });
      break;
    case Encoding::f32:
      pack<4>(samples, bytes, [](double x) {
        constexpr double largest = std::numeric_limits<float>::max();
        return static_cast<float>(std::clamp(audible(x), -largest, largest));
      });
      break;
    case Encoding::s16:
      pack<2>(samples, bytes, [this](double x) { return clipper.quantise(x, 16); });
      break;
    case Encoding::s24:
      pack<3>(samples, bytes, [this](double x) { return clipper.quantise(x, 24); });
      break;
    case Encoding::s32:
      pack<4>(samples, bytes, [this](double x) { return clipper.quantise(x, 32); });
      break;
    case Encoding::u8:
      pack<1>(samples, bytes, [this](double x) { return clipper.quantise(x, 8) + 128; });
      break;
  }
  return bytes_;
}

}  // namespace foreflow::io
