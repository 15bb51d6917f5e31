#include "nodes/prnn/trained/network.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "framework/base/checksum.hpp"
#include "framework/simd/random.hpp"

namespace foreflow::dsp {
namespace {

constexpr std::string_view signature = "foreflow weights";
constexpr std::uint32_t format_version = 1;
/// No sum of such weights can overflow a float.
constexpr float largest_weight = 1e6;

/// The version, the predictions, the modules and the units.
using Header = std::array<std::uint32_t, 4>;

template <class T>
std::string_view bytes_of(std::span<const T> items) {
  return {reinterpret_cast<const char*>(items.data()), items.size_bytes()};
}

std::size_t end_of(const Block& block) {
  return block.offset + (block.rows * block.columns);
}

}  // namespace

Block TrainedNetwork::Shape::input(std::size_t module) const {
  if (module == 0) return {0, Features::count(predictions) + 1, 2 * units};
  return {end_of(recurrent(module - 1)), units + 1, 2 * units};
}

Block TrainedNetwork::Shape::recurrent(std::size_t module) const {
  return {end_of(input(module)), units, 2 * units};
}

Block TrainedNetwork::Shape::readout() const {
  return {end_of(recurrent(modules - 1)), state_size() + 1, outputs()};
}

TrainedNetwork TrainedNetwork::random(Shape shape, std::uint64_t seed) {
  TrainedNetwork network{shape, AlignedVector<float>(shape.size())};
  const std::vector<double> noise = normal_numbers(shape.size(), 1, seed);
  for (std::size_t m = 0; m < shape.modules; ++m) {
    for (const Block& block : {shape.input(m), shape.recurrent(m)}) {
      const double deviation = 0.5 / std::sqrt(static_cast<double>(block.rows));
      for (std::size_t i = block.offset; i < end_of(block); ++i) {
        network.weights[i] = static_cast<float>(deviation * noise[i]);
      }
    }
    // The update gates start out with memories from one frame to dozens.
    float* bias = &network.weights[end_of(shape.input(m)) - (2 * shape.units)];
    for (std::size_t u = 0; u < shape.units; ++u) {
      bias[u] = 1 - (2.5F * static_cast<float>(u) / static_cast<float>(shape.units));
    }
  }
  return network;
}

std::string TrainedNetwork::encode() const {
  const Header header{format_version, static_cast<std::uint32_t>(shape.predictions),
                      static_cast<std::uint32_t>(shape.modules),
                      static_cast<std::uint32_t>(shape.units)};
  std::string bytes(signature);
  bytes.append(bytes_of<std::uint32_t>(header)).append(bytes_of<float>(weights));
  const std::array crc{checksum(bytes)};
  return bytes.append(bytes_of<std::uint32_t>(crc));
}

TrainedNetwork TrainedNetwork::decode(std::string_view bytes, const std::string& name,
                                      const Location& where) {
  if (!bytes.starts_with(signature)) {
    refuse(where, "'{}' is not a foreflow weights file; make one with 'foreflow train'", name);
  }
  Header header{};
  std::uint32_t crc = 0;
  constexpr std::size_t start = signature.size() + sizeof header;
  if (bytes.size() < start + sizeof crc) refuse(where, "'{}' is cut short", name);
  std::memcpy(header.data(), &bytes[signature.size()], sizeof header);
  if (header[0] != format_version) {
    refuse(where,
           "'{}' has format version {}, and this foreflow reads version {}; it is damaged, or "
           "needs a newer foreflow",
           name, header[0], format_version);
  }
  std::memcpy(&crc, &bytes[bytes.size() - sizeof crc], sizeof crc);
  bytes.remove_suffix(sizeof crc);
  if (crc != checksum(bytes))
    refuse(where, "'{}' is damaged or cut short: its checksum is wrong", name);

  const Shape shape{header[1], header[2], header[3]};
  const auto within = [](std::size_t count, std::size_t most) {
    return count >= 1 && count <= most;
  };
  if (!within(shape.predictions, most_predictions) || !within(shape.modules, most_modules) ||
      !within(shape.units, most_units) || shape.units % 16 != 0 ||
      bytes.size() - start != shape.size() * sizeof(float)) {
    refuse(where, "'{}' is damaged: its sizes do not fit together", name);
  }
  TrainedNetwork network{shape, AlignedVector<float>(shape.size())};
  std::memcpy(network.weights.data(), &bytes[start], bytes.size() - start);
  if (!std::ranges::all_of(network.weights,
                           [](float w) { return std::abs(w) <= largest_weight; })) {
    refuse(where, "'{}' is damaged: a weight is no number, or is beyond {}", name, largest_weight);
  }
  return network;
}

}  // namespace foreflow::dsp
