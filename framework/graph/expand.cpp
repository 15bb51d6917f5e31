#include "framework/graph/expand.hpp"

#include <algorithm>
#include <deque>

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/assign.hpp"
#include "framework/graph/fed_back.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/host_ports.hpp"
#include "framework/graph/scope.hpp"
#include "framework/graph/settings.hpp"
#include "framework/graph/splice.hpp"
#include "framework/graph/subgraphs.hpp"

namespace foreflow {
namespace {

/// Where a node stands among nested subgraphs.
struct Place {
  std::string name;  ///< "outer[1]/inner"
  std::string path;  ///< "outer/inner": the same for every channel's copy
  Location where;

  [[nodiscard]] Place inside(const std::string& node, const Location& written_at) const {
    const auto extend = [&](const std::string& outer) {
      return outer.empty() ? node : outer + "/" + node;
    };
    return {extend(name), extend(path), written_at};
  }
};

bool mentions(const Value& value, const std::string& text) {
  return value.text == text ||
         std::ranges::any_of(value.items, [&](const Value& item) { return mentions(item, text); });
}

[[noreturn]] void refuse_unwired(const Place& place, const std::string& port) {
  refuse(place.where, "{} needs the input '{}'; add '{}: NODE'", quote(place.name), port, port);
}

class Flattener {
 public:
  Flattener(const LoadOptions& options, const Assumptions& assumptions)
      : options_(options), assumptions_(assumptions) {}

  Expansion expand(const Description& description) {
    result_.graph.graph_files.push_back(description.where.file);
    if (description.is_subgraph()) {
      host(description);
    } else {
      add_nodes(description, bind_params(description, settings_.top_level(), {}), {},
                scopes_.emplace_back());
    }
    result_.unused_override = settings_.unused();
    for (const auto& [name, reference] : channel_sources_) {
      result_.channel_sources[name] = resolve(reference, result_.graph);
    }
    for (const Reference& output : subgraph_outputs_) wires_of(output);
    for (const Link& link : links_) connect(link);
    return std::move(result_);
  }

 private:
  struct Link {
    std::size_t vertex;
    std::size_t input;
    Reference from;
  };

  void host(const Description& description) {
    result_.graph.is_hosted = true;
    const Description& subgraph = choose_variant(&description, description.where);
    Scope& scope = scopes_.emplace_back();
    Scope& outside = scopes_.emplace_back();
    Value settings = settings_.top_level();
    for (std::size_t i = 0; i < subgraph.inputs.size(); ++i) {
      const Value& name = subgraph.inputs[i];
      const std::size_t channels = i < options_.channels.size() ? options_.channels[i] : 1;
      if (channels == 0) refuse(name.where, "the input {} has no channels", quote(name.text));
      scope.add(name.scalar("inputs"), name.where).vertex =
          add_vertex(std::make_shared<HostInput>(channels, options_.rate), "input",
                     {name.text, "", name.where});
      settings.set(name.text, name);
    }
    const Scope& inputs = options_.fed_back ? fed_back(subgraph, scope, outside) : scope;
    outside.members["graph"] = add_subgraph(subgraph, settings, {"", "", subgraph.where}, inputs);
    for (const Value& output : subgraph.outputs.items) {
      const std::size_t sink = add_vertex(std::make_shared<HostOutput>(output.key), "output",
                                          {"outputs." + output.key, "", output.key_where});
      links_.push_back({sink, 0, {&outside, {"graph." + output.key, output.where}}});
    }
  }

  const Scope& fed_back(const Description& subgraph, const Scope& inputs, const Scope& outside) {
    const Value& name = subgraph.inputs.front();
    const std::string port =
        subgraph.outputs.find("out") ? "out" : subgraph.outputs.items.front().key;
    const Reference loop = splice(std::make_shared<FedBack>(),
                                  {{&inputs, name}, {&outside, {"graph." + port, name.where}}},
                                  {"the forecast", "", name.where});
    Scope& scope = scopes_.emplace_back();
    scope.add(name.text, name.where).ports["out"] = {loop};
    return scope;
  }

  void add_nodes(const Description& description, const Value& params, const Place& outer,
                 Scope& scope) {
    for (const Value& written : description.nodes.items) {
      const Place place = outer.inside(written.key, written.key_where);
      Scope::Member& member = scope.add(written.key, place.where);
      const Value settings = settings_.for_node(written, params, place.path);
      const Value* type = settings.find("type");
      if (!type) {
        refuse(place.where, "{} has no 'type'; add one, such as 'type: gain'", quote(place.name));
      }
      const auto found = catalog().types.find(type->scalar("type"));
      if (found != catalog().types.end()) {
        member.vertex = add_node(found->second, settings, place, scope);
        continue;
      }
      const Description& named = subgraphs_.find(*type);
      const bool outer_sealed = std::exchange(sealed_, sealed_ || is_carried(named.where));
      member = add_subgraph(choose_variant(&named, type->where), settings, place, scope);
      sealed_ = outer_sealed;
    }
  }

  std::size_t add_node(const NodeType& type, const Value& settings, const Place& place,
                       const Scope& scope) {
    const std::shared_ptr<Node> node = type.make();
    const std::size_t vertex = add_vertex(node, type.name, place);
    const auto refuse_if = [&](bool trespasses) {
      if (!trespasses) return;
      refuse(place.where,
             "a graph that comes inside a data file cannot read or write, and {} would; do not "
             "trust that file",
             quote(place.name));
    };
    refuse_if(sealed_ && node->faces_outward());
    assign_parameters(*node, type.name, settings);
    for (const FileUse& file : files_of(result_.graph.vertices[vertex]))
      refuse_if(is_carried(file.where));
    for (std::size_t i = 0; i < node->declared.inputs.size(); ++i) {
      const Input& input = *node->declared.inputs[i];
      if (const Value* names = settings.find(input.name)) {
        links_.push_back({vertex, i, {&scope, *names}});
      } else if (!input.options.optional) {
        refuse_unwired(place, input.name);
      }
    }
    return vertex;
  }

  const Description& choose_variant(const Description* named, const Location& where) {
    if (named->by_rate.empty()) return *named;
    result_.used_rate = true;
    for (const Description::Variant& variant : named->by_rate) {
      if (assumptions_.rate < variant.from_rate) continue;
      const Description& chosen = subgraphs_.find(variant.type);
      if (chosen.by_rate.empty()) return chosen;
      refuse(variant.type.where, "{} has 'by_rate' itself; name one of its subgraphs instead",
             quote(variant.type.text));
    }
    refuse(where, "no entry of 'by_rate' fits; end it with one that has no 'from'");
  }

  /// Every input must be wired, and the other settings are parameters.
  static Value params_of(const Description& subgraph, const Value& settings, const Place& place) {
    std::vector<std::string> ports{"type"};
    for (const Value& input : subgraph.inputs) ports.push_back(input.scalar("inputs"));
    Value params = bind_params(subgraph, settings, ports);
    for (const Value& input : subgraph.inputs) {
      if (!settings.find(input.text)) refuse_unwired(place, input.text);
    }
    return params;
  }

  [[nodiscard]] std::size_t assumed_copies(const Place& place) const {
    const auto assumed = assumptions_.channels.find(place.path);
    return assumed == assumptions_.channels.end() || assumptions_.sampling ? 1 : assumed->second;
  }

  Scope::Member add_subgraph(const Description& subgraph, const Value& settings, const Place& place,
                             const Scope& outer) {
    enter(subgraph, place);
    const bool outer_sealed = std::exchange(sealed_, sealed_ || is_carried(subgraph.where));
    const Value params = params_of(subgraph, settings, place);
    const bool per_channel = subgraph.per_channel && !subgraph.inputs.empty();
    const bool sampled = per_channel && assumptions_.sampling;
    if (per_channel)
      channel_sources_[place.path] = {&outer, *settings.find(subgraph.inputs.front().text)};
    const std::size_t copies = per_channel ? assumed_copies(place) : 1;

    Scope::Member member;
    for (std::size_t c = 0; c < copies; ++c) {
      Place copy = place;
      if (copies > 1) copy.name += fmt::format("[{}]", c + 1);
      count_node(place);
      Scope& scope = scopes_.emplace_back();
      for (const Value& input : subgraph.inputs) {
        const Reference from{&outer, *settings.find(input.text)};
        const Place port = copy.inside(input.text, input.where);
        auto& ports = scope.add(input.text, input.where).ports;
        ports["out"] = {copies == 1 && !sampled
                            ? from
                            : splice(std::make_shared<Pick>(c, copies), {from}, port)};
        if (per_channel && mentions(subgraph.nodes, input.text + ".others")) {
          ports["others"] = {splice(std::make_shared<Others>(c, copies), {from},
                                    copy.inside(input.text + ".others", input.where))};
        }
      }
      add_nodes(subgraph, params, copy, scope);
      for (const Value& output : subgraph.outputs.items) {
        const Reference inner{&scope, output};
        member.ports[output.key].push_back(
            sampled ? splice(std::make_shared<Tile>(), {inner, channel_sources_[place.path]}, copy)
                    : inner);
        subgraph_outputs_.push_back(inner);
        count_wires(output.where);
      }
    }
    nesting_.pop_back();
    sealed_ = outer_sealed;
    return member;
  }

  /// Adds one of the engine's own nodes, with a reference for each input. Returns one to its
  /// output.
  Reference splice(const std::shared_ptr<Node>& node, const std::vector<Reference>& inputs,
                   const Place& place) {
    const std::size_t vertex = add_vertex(node, "", place);
    for (std::size_t i = 0; i < inputs.size(); ++i) links_.push_back({vertex, i, inputs[i]});
    Scope& scope = scopes_.emplace_back();
    scope.members["splice"].vertex = vertex;
    return {&scope, {"splice", place.where}};
  }

  void enter(const Description& subgraph, const Place& place) {
    if (std::ranges::contains(nesting_, &subgraph)) {
      refuse(place.where, "the subgraph '{}' includes itself; remove this node or change its type",
             subgraph.where.file);
    }
    if (nesting_.size() == limits::subgraph_depth) {
      refuse(place.where, "subgraphs nest more than {} deep; flatten some", limits::subgraph_depth);
    }
    nesting_.push_back(&subgraph);
  }

  std::size_t add_vertex(const std::shared_ptr<Node>& node, const std::string& type,
                         const Place& place) {
    count_node(place);
    node->context.name = place.name;
    node->context.where = place.where;
    result_.graph.vertices.push_back({node, type});
    result_.graph.vertices.back().wires.resize(node->declared.inputs.size());
    return result_.graph.vertices.size() - 1;
  }

  /// Each name in a list is one stream, even where a subgraph makes it of several.
  void connect(const Link& link) {
    const Location& where = link.from.names.where;
    const Vertex& reader = result_.graph.vertices[link.vertex];
    const Input& input = *reader.node->declared.inputs[link.input];
    const Place place{reader.name() + "." + input.name, "", where};
    std::vector<Wire> wires = wires_of(link.from);
    if (!input.options.apart) {
      wires = {joined(wires, place)};
    } else if (wires.size() > link.from.names.as_list().size()) {
      wires.clear();
      for (const Value& name : link.from.names.as_list()) {
        wires.push_back(joined(resolve({link.from.scope, name}, result_.graph), place));
      }
    }
    attach(link.vertex, link.input, wires, where);
  }

  Wire joined(const std::vector<Wire>& wires, const Place& place) {
    if (wires.size() == 1) return wires.front();
    const std::size_t join = add_vertex(std::make_shared<Join>(), "", place);
    attach(join, 0, wires, place.where);
    return {join, 0};
  }

  void attach(std::size_t vertex, std::size_t input, const std::vector<Wire>& wires,
              const Location& where) {
    Vertex& reader = result_.graph.vertices[vertex];
    reader.wires[input] = wires;
    reader.node->declared.inputs[input]->where = where;
    reader.node->declared.inputs[input]->parts.resize(wires.size());
  }

  void count_node(const Place& place) {
    if (++nodes_ <= limits::nodes) return;
    refuse(place.where, "with its subgraphs expanded, the graph exceeds the limit of {} nodes",
           limits::nodes);
  }

  void count_wires(const Location& where, std::size_t count = 1) {
    wires_ += count;
    if (wires_ > limits::wires) {
      refuse(where, "the graph exceeds the limit of {} wires", limits::wires);
    }
  }

  std::vector<Wire> wires_of(const Reference& reference) {
    std::vector<Wire> wires = resolve(reference, result_.graph);
    count_wires(reference.names.where, wires.size());
    return wires;
  }

  const LoadOptions& options_;
  const Assumptions& assumptions_;
  Expansion result_;
  Settings settings_{options_.overrides};
  Subgraphs subgraphs_{options_, result_.graph};
  std::deque<Scope> scopes_;
  std::vector<Link> links_;
  std::vector<Reference> subgraph_outputs_;  // checked even when nothing reads them
  std::map<std::string, Reference> channel_sources_;
  std::vector<const Description*> nesting_;
  bool sealed_ = false;  ///< inside a graph that came in a data file
  std::size_t nodes_ = 0;
  std::size_t wires_ = 0;
};

}  // namespace

Expansion expand(const Description& description, const LoadOptions& options,
                 const Assumptions& assumptions) {
  return Flattener(options, assumptions).expand(description);
}

}  // namespace foreflow
