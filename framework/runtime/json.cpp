#include "framework/runtime/json.hpp"

namespace foreflow {

Json to_json(const std::map<std::string, double>& numbers) {
  Json object = Json::object();
  for (const auto& [name, number] : numbers) {
    const bool whole = number == std::floor(number) && std::abs(number) < 1e15;
    object[name] = whole ? Json(static_cast<std::int64_t>(number)) : Json(number);
  }
  return object;
}

std::string dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace);
}

}  // namespace foreflow
