#include "framework/runtime/json.hpp"

#include "framework/runtime/summary.hpp"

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

std::string Summary::json() const {
  Json summary{{"frames", frames}, {"dropped_frames", dropped_frames}, {"metrics", Json::object()}};
  for (const Entry& node : nodes) {
    if (!node.report.figures.empty()) summary["metrics"][node.name] = to_json(node.report.figures);
    if (!node.report.gauges.empty()) summary["gauges"][node.name] = to_json(node.report.gauges);
  }
  if (!latency.empty()) summary["latency"] = to_json(latency);
  summary["seconds"] = seconds;
  summary["warnings"] = warnings;
  return dump(summary, 2) + "\n";
}

}  // namespace foreflow
