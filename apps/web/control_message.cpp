#include "apps/web/control_message.hpp"

#include "framework/runtime/control.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::web {

void apply_control_message(const std::string& message, const Graph& graph) {
  const Json request = Json::parse(message, nullptr, false);
  const auto has = [&](const char* key, bool (Json::*test)() const noexcept) {
    return request.is_object() && request.contains(key) && (request[key].*test)();
  };
  if (has("node", &Json::is_string) && has("reset", &Json::is_boolean) &&
      request["reset"].get<bool>()) {
    return reset(graph, request["node"].get<std::string>());
  }
  if (!has("node", &Json::is_string) || !has("parameter", &Json::is_string) ||
      !has("value", &Json::is_primitive)) {
    refuse({}, R"(send {{"node": N, "parameter": P, "value": V}} or {{"node": N, "reset": true}})");
  }
  const Json& value = request["value"];
  set_parameter(graph, request["node"].get<std::string>(), request["parameter"].get<std::string>(),
                value.is_string() ? value.get<std::string>() : value.dump());
}

}  // namespace foreflow::web
