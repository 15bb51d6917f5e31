#pragma once

#include <span>

#include "framework/runtime/json.hpp"

namespace foreflow::web {

// Lists of numbers for a page: {"bytes": 2, 4 or 8, "origin": O, "scale": S, "data": base64}. Each
// number is O + S times the integer or float that is stored.

/// To about seven digits of their distance from the one nearest to zero, in four bytes each.
Json packed(std::span<const double> numbers);

/// To the last bit, in as few bytes as that takes.
Json packed_exactly(std::span<const double> numbers);
std::size_t exact_bytes_each(std::span<const double> numbers);

/// One member or measure of each item.
template <class Items, class Measure>
std::vector<double> each_of(const Items& items, const Measure& measure) {
  std::vector<double> numbers;
  numbers.reserve(items.size());
  for (const auto& item : items) numbers.push_back(static_cast<double>(std::invoke(measure, item)));
  return numbers;
}

}  // namespace foreflow::web
