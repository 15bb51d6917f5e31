#include "framework/base/archive.hpp"

#include "framework/base/error.hpp"

namespace foreflow {

void Archive::counter(std::string_view name, std::size_t& count, std::size_t bound) {
  auto number = static_cast<double>(count);
  (*this)(name, number);
  const bool in_range = number >= 0 && number < static_cast<double>(bound);
  if (!in_range) refuse({}, "'{}{}' is out of range", prefix_, name);
  count = static_cast<std::size_t>(number);
}

void Archive::group(std::string_view name, const std::function<void()>& visit) {
  const std::size_t outer = prefix_.size();
  prefix_.append(name).push_back('/');
  visit();
  prefix_.resize(outer);
}

}  // namespace foreflow
