#pragma once

#include <nlohmann/json.hpp>

#include "framework/node/report.hpp"

namespace foreflow {

using Json = nlohmann::ordered_json;

/// Named numbers as an object: NaN and infinity become null, and whole numbers have no fraction.
Json to_json(const std::map<std::string, double>& numbers);

/// Valid JSON, whatever bytes the user's names hold.
std::string dump(const Json& json, int indent = -1);

}  // namespace foreflow
