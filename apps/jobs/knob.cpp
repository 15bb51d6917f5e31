#include "apps/jobs/knob.hpp"

#include <set>

#include "framework/base/text.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::jobs {
namespace {

std::optional<Knob> knob_about(const std::string& name, const Parameter& parameter) {
  const double now = parse_number(parameter.canonical()).value_or(0);
  const auto [kind, reach] = parameter.rules().meaning;
  if (now <= 0) return std::nullopt;
  if (kind == Meaning::Kind::size) return Knob(name, std::ceil(now / reach), reach * now, true);
  if (kind == Meaning::Kind::scale) return Knob(name, now / reach, reach * now, false);
  if (kind != Meaning::Kind::forgetting || now >= 1) return std::nullopt;
  return Knob(name, std::max(0.5, 1 - (reach * (1 - now))), 1 - ((1 - now) / reach), false);
}

}  // namespace

Knob::Knob(std::string name, double low, double high, bool whole)
    : name_(std::move(name)), low_(low), high_(high), whole_(whole) {
  if (low > 0 && high >= 4 * low) {
    scale_ = Scale::logarithmic;
  } else if (low >= 0.5 && high < 1) {  // as for a forgetting factor
    scale_ = Scale::toward_one;
  }
}

Knob Knob::parse(const std::string& text) {
  const std::size_t equals = text.find('=');
  const std::size_t colon = text.find(':', equals);
  if (colon != std::string::npos) {
    const std::string low = text.substr(equals + 1, colon - equals - 1);
    const std::string high = text.substr(colon + 1);
    const auto from = parse_number(low);
    const auto to = parse_number(high);
    const bool whole = (low + high).find_first_not_of("0123456789") == std::string::npos;
    if (from && to && *from < *to) return {text.substr(0, equals), *from, *to, whole && *from >= 1};
  }
  refuse({"--param"}, "{} is no range; write NAME=LOW:HIGH, such as order=4:64", quote(text));
}

double Knob::warp(double value) const {
  if (scale_ == Scale::even) return value;
  return std::log(scale_ == Scale::logarithmic ? value : 1 - value);
}

double Knob::unwarp(double warped) const {
  if (scale_ == Scale::even) return warped;
  return scale_ == Scale::logarithmic ? std::exp(warped) : 1 - std::exp(warped);
}

Assignment Knob::at(double position) const {
  const double value = unwarp(std::lerp(warp(low_), warp(high_), position));
  if (whole_) return {name_, std::to_string(std::llround(value))};
  return {name_, fmt::format("{:.{}g}", value, scale_ == Scale::toward_one ? 8 : 4)};
}

std::vector<Knob> usual_knobs(const Bench& bench, const std::string& file) {
  Description graph;
  LoadOptions options;
  graph.nodes.set("input", source_for(file, bench.input));
  bench.predictor.add_to(graph, options, "predictor", "input");
  const Session session(graph, options);
  std::vector<Knob> knobs;
  std::set<std::string> names;  // The copies of a per-channel subgraph share their settings.
  for (const Vertex& vertex : session.graph().vertices) {
    const std::size_t slash = vertex.name().find('/');
    const std::string node =
        slash == std::string::npos ? "" : vertex.name().substr(slash + 1) + ".";
    for (const Parameter* parameter : vertex.node->declared.parameters) {
      const std::string name = node + parameter->name();
      const auto knob = knob_about(name, *parameter);
      if (knob && !name.contains('[') && names.insert(name).second) {
        knobs.push_back(*knob);
      }
    }
  }
  return knobs;
}

}  // namespace foreflow::jobs
