#include "apps/web/packed.hpp"

#include <algorithm>
#include <boost/beast/core/detail/base64.hpp>
#include <cfloat>
#include <cmath>

namespace foreflow::web {
namespace {

constexpr double pcm_step = 0x1p-15;

template <class Stored>
Json packed_as(std::span<const double> numbers, double origin, double scale) {
  namespace base64 = boost::beast::detail::base64;
  std::vector<Stored> stored(numbers.size());
  std::ranges::transform(numbers, stored.begin(),
                         [&](double x) { return static_cast<Stored>((x - origin) / scale); });
  const std::size_t bytes = stored.size() * sizeof(Stored);
  std::string text(base64::encoded_size(bytes), '=');
  base64::encode(text.data(), stored.data(), bytes);
  return {
      {"bytes", sizeof(Stored)}, {"origin", origin}, {"scale", scale}, {"data", std::move(text)}};
}

}  // namespace

Json packed(std::span<const double> numbers) {
  double low = HUGE_VAL;
  double high = -HUGE_VAL;
  for (const double x : numbers) {
    if (!std::isfinite(x)) continue;
    low = std::min(low, x);
    high = std::max(high, x);
  }
  if (low > high) return packed_as<float>(numbers, 0, 1);
  const double origin = std::clamp(0.0, low, high);
  const double reach = std::max(high - origin, origin - low);
  const bool fits = reach == 0 || (reach > 1e-20 && reach < FLT_MAX);
  return packed_as<float>(numbers, origin, fits ? 1 : reach / 1e15);
}

std::size_t exact_bytes_each(std::span<const double> numbers) {
  const auto is_pcm = [](double x) {
    return x >= -1 && x < 1 && x == pcm_step * static_cast<std::int16_t>(x / pcm_step);
  };
  const auto is_float = [](double x) {
    return !std::isfinite(x) || (std::abs(x) < FLT_MAX && x == static_cast<float>(x));
  };
  if (std::ranges::all_of(numbers, is_pcm)) return 2;
  return std::ranges::all_of(numbers, is_float) ? 4 : 8;
}

Json packed_exactly(std::span<const double> numbers) {
  const std::size_t bytes = exact_bytes_each(numbers);
  if (bytes == 2) return packed_as<std::int16_t>(numbers, 0, pcm_step);
  return bytes == 4 ? packed_as<float>(numbers, 0, 1) : packed_as<double>(numbers, 0, 1);
}

}  // namespace foreflow::web
