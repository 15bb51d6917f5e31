#include <yaml-cpp/emitter.h>

#include "framework/graph/yaml.hpp"

namespace foreflow {
namespace {

void emit(YAML::Emitter& out, const Value& value, int depth) {
  const bool map = value.kind == Value::Kind::map;
  if (value.kind == Value::Kind::empty) {
    out << YAML::Null;
  } else if (value.kind == Value::Kind::scalar) {
    out << value.text;
  } else {
    out << (map && depth < 2 ? YAML::Block : YAML::Flow) << (map ? YAML::BeginMap : YAML::BeginSeq);
    for (const Value& item : value.items) {
      if (map) out << YAML::Key << item.key << YAML::Value;
      emit(out, item, depth + 1);
    }
    out << (map ? YAML::EndMap : YAML::EndSeq);
  }
}

}  // namespace

std::string to_yaml(const Value& document) {
  YAML::Emitter out;
  emit(out, document, 0);
  return std::string(out.c_str()) + "\n";
}

}  // namespace foreflow
