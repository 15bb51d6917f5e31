#include "framework/runtime/summary.hpp"

#include "framework/base/text.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow {

Summary::Entry& Summary::add(const std::string& name, const std::string& type, Node& node,
                             Report::Detail detail) {
  Report report{detail};
  node.report(report);
  for (const std::string& warning : report.warnings) {
    warnings.push_back(quote(name) + ": " + warning);
  }
  dropped_frames += report.dropped_frames;
  return nodes.emplace_back(Entry{name, type, "", 0, std::move(report)});
}

void Summary::add_error(const Node* node, const std::string& message) {
  errors.push_back(message);
  for (Entry& entry : nodes) {
    if (node && entry.name == node->context.name) entry.error = message;
  }
}

double Summary::load() const {
  double busy = 0;
  for (const Entry& node : nodes) busy += node.seconds;
  return rate > 0 ? busy * rate / static_cast<double>(timed_frames) : busy / seconds;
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
  if (!errors.empty()) summary["errors"] = errors;
  return dump(summary, 2) + "\n";
}

}  // namespace foreflow
