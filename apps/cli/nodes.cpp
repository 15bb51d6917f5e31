#include <boost/algorithm/string/replace.hpp>

#include "apps/cli/command.hpp"
#include "apps/cli/printing.hpp"
#include "framework/base/text.hpp"

namespace foreflow::cli {
namespace {

/// The types of each group, with the usual groups in the order in which data flows.
std::vector<std::pair<std::string, std::vector<const NodeType*>>> groups() {
  std::vector<std::pair<std::string, std::vector<const NodeType*>>> groups;
  for (const char* name : {"Sources", "Arithmetic", "Predictors", "Expanders", "Combiners",
                           "Forecasting", "Detection", "Coding", "Sinks"}) {
    groups.push_back({name, {}});
  }
  for (const auto& [name, type] : catalog().types) {
    auto group = std::ranges::find_if(
        groups, [&, &type = type](const auto& entry) { return entry.first == type.group; });
    if (group == groups.end()) group = groups.insert(group, {type.group, {}});
    group->second.push_back(&type);
  }
  return groups;
}

std::string accepts(const Parameter& parameter) {
  std::string text = parameter.choices().empty() ? std::string(parameter.kind()) : "one of";
  for (const std::string& choice : parameter.choices()) text += " `" + choice + "`";
  if (!parameter.range().empty()) text += ", " + parameter.range();
  return parameter.rules().live ? text + ", live" : text;
}

/// Name, kind, default and meaning of each port and parameter.
Table entries_of(const NodeType& type) {
  const std::unique_ptr<Node> node = type.make();
  const auto phase = [](Phase when) { return when == Phase::second ? ", second phase" : ""; };
  Table rows;
  for (const Input* port : node->declared.inputs) {
    rows.push_back({port->name, std::string("input") + phase(port->options.phase),
                    port->options.optional ? "" : "required", std::string(port->help)});
  }
  for (const Output* port : node->declared.outputs) {
    rows.push_back({port->name, std::string("output") + phase(port->options.phase), "",
                    std::string(port->help)});
  }
  for (const Parameter* parameter : node->declared.parameters) {
    const Rules& rules = parameter->rules();
    rows.push_back({parameter->name(), accepts(*parameter),
                    rules.required ? "required" : std::string(rules.preset),
                    std::string(parameter->help())});
  }
  return rows;
}

Table library_entries() {
  Table rows;
  for (const auto& [name, yaml] : catalog().library) {
    rows.push_back({name, Description::from_text(yaml).summary});
  }
  return rows;
}

std::string markdown_rows(const Table& rows) {
  std::string text;
  for (const auto& row : rows) {
    text += "| `" + row.front() + "` |";
    for (const std::string& cell : std::span(row).subspan(1)) {
      text += " " + boost::replace_all_copy(cell, "|", "\\|") + " |";
    }
    text += "\n";
  }
  return text;
}

std::string reference_page() {
  std::string page =
      "# Nodes\n\n<!-- Written by `foreflow nodes --markdown`. Edit the declarations in nodes/ "
      "instead. -->\n\n"
      "A `length` is a number of frames or a time such as `20ms`. A live parameter can change "
      "while the graph runs.\n"
      "[graphs.md](graphs.md) explains phases, and [algorithms.md](algorithms.md) has the "
      "equations.\n\n"
      "## Library graphs\n\nThese are subgraphs, used as a `type` like any node. `foreflow nodes "
      "NAME` prints one.\n\n"
      "| Type | What it is |\n|---|---|\n" +
      markdown_rows(library_entries());
  for (const auto& [group, types] : groups()) {
    page += "\n## " + group + "\n";
    for (const NodeType* type : types) {
      page += fmt::format(
          "\n### {}\n\n{}\n\n| Name | Kind | Default | Meaning |\n|---|---|---|---|\n{}",
          type->name, type->help, markdown_rows(entries_of(*type)));
    }
  }
  return page;
}

std::string overview() {
  Table rows;
  const auto add = [&](const std::string& name, const std::string& help) {
    rows.push_back({"  " + name, help.substr(0, help.find(". "))});
  };
  for (const auto& [group, types] : groups()) {
    rows.push_back({group});
    for (const NodeType* type : types) add(type->name, type->help);
  }
  rows.push_back({"Library graphs"});
  for (const auto& entry : library_entries()) add(entry[0], entry[1]);
  return aligned(rows, SIZE_MAX);
}

void nodes(const Arguments& arguments) {
  const std::string& name = arguments.graph;
  if (arguments.markdown || name.empty()) {
    return print(arguments.markdown ? reference_page() : overview());
  }
  if (catalog().library.contains(name)) return print(catalog().library.at(name));
  const auto type = catalog().types.find(name);
  if (type == catalog().types.end()) {
    refuse({}, "unknown type {}; {}", quote(name), suggest(name, catalog().names()));
  }
  std::string text = fmt::format("{}: {}\n", name, type->second.help);
  for (const auto& entry : entries_of(type->second)) {
    const std::string preset =
        entry[2].empty() ? "" : (entry[2] == "required" ? "; " : "; default ") + entry[2];
    text += fmt::format("\n  {} ({}{})\n      {}\n", entry[0], entry[1], preset, entry[3]);
  }
  print(text);
}

const Command nodes_command{"nodes",
                            Section::reference,
                            nodes,
                            "List the node types, or describe one",
                            "foreflow nodes prnn\n  foreflow nodes speech > my.yaml",
                            [](Options& o, Arguments& a) {
                              o.add("type", a.graph, "[TYPE]",
                                    "A library graph is printed as YAML");
                              o.flag("--markdown", a.markdown, "Print the whole reference page");
                            }};

}  // namespace
}  // namespace foreflow::cli
