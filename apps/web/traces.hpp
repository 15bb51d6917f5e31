#pragma once

#include "framework/base/error.hpp"
#include "framework/base/text.hpp"
#include "framework/runtime/json.hpp"

namespace foreflow::web {

/// A report's traces, cut to the length and the digits that a plot can show.
inline Json traces_json(const Report& report) {
  constexpr std::size_t most_points = 1024;
  Json traces = Json::object();
  for (const auto& [name, trace] : report.traces) {
    Json& points = traces[name] = Json::array();
    for (std::size_t i = 0; i < std::min(trace.size(), most_points); ++i) {
      const auto rounded = parse_number(fmt::format("{:.7g}", trace[i]));
      points.push_back(rounded ? Json(*rounded) : Json());
    }
  }
  return traces;
}

}  // namespace foreflow::web
