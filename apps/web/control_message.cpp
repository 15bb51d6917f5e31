#include "apps/web/control_message.hpp"

#include "framework/runtime/json.hpp"

namespace foreflow::web {

void apply_control_message(const std::string& message, const Graph& graph, const Setter& set) {
  const Json request = Json::parse(message, nullptr, false);
  const auto member = [&](const char* key) {
    return request.is_object() && request.contains(key) && request[key].is_primitive()
               ? request[key]
               : Json();
  };
  const auto text_of = [](const Json& value) {
    return value.is_string() ? value.get<std::string>() : value.dump();
  };
  if (member("node").is_string()) {
    const std::string node = text_of(member("node"));
    if (member("reset") == true) return reset(graph, node);
    if (member("reset") == "scores") return reset_scores(graph, node);
    if (member("freeze").is_boolean())
      return set(freeze_flags(graph, node), text_of(member("freeze")));
    if (member("parameter").is_string() && !member("value").is_null())
      return set(live_parameters(graph, node, text_of(member("parameter"))),
                 text_of(member("value")));
  }
  refuse({}, R"(send {{"node": N}} with "parameter" and "value", with "freeze", or with "reset")");
}

}  // namespace foreflow::web
