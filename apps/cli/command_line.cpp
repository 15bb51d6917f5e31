#include "apps/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <boost/algorithm/string/replace.hpp>
#include <ranges>

#include "apps/cli/command.hpp"
#include "apps/cli/pages.hpp"
#include "apps/cli/printing.hpp"
#include "framework/base/text.hpp"

namespace foreflow::cli {
namespace {

std::vector<const Command*>& commands() {
  static std::vector<const Command*> all;
  return all;
}

constexpr std::array headings{"Jobs", "Graphs", "Fitting", "Reference"};

void refuse_unknown_command(std::span<char*> words) {
  if (words.size() < 2 || words[1][0] == '-') return;
  const std::vector<std::string> names(std::from_range,
                                       commands() | std::views::transform(&Command::name));
  if (std::ranges::contains(names, words[1])) return;
  refuse({"foreflow"}, "there is no command {}; {}", quote(words[1]), suggest(words[1], names));
}

/// In the reverse order that CLI11 takes. What follows `--serve` is its port only if it is a
/// number.
std::vector<std::string> reversed_arguments(std::span<char*> words) {
  std::vector<std::string> reversed;
  for (const char* word : std::views::reverse(words.subspan(1))) {
    const bool has_port = !reversed.empty() && parse_number(reversed.back());
    reversed.emplace_back(word == std::string_view("--serve") && !has_port ? "--serve=0" : word);
  }
  return reversed;
}

/// As it could be typed again.
std::string as_typed(std::span<char*> words) {
  std::string line = "foreflow";
  for (const std::string word : words.subspan(1)) {
    const bool plain =
        !word.empty() && word.find_first_of(" \t\n'\"\\$`&|;<>()[]{}*?!#~") == std::string::npos;
    line += plain ? " " + word : " '" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return line;
}

}  // namespace

Command::Command(const char* name, Section section, void (*work)(const Arguments&),
                 const char* help, const char* examples,
                 void (*declare)(Options&, Arguments&)) noexcept
    : name(name), section(section), work(work), help(help), examples(examples), declare(declare) {
  commands().push_back(this);
}

std::function<void()> parse_command_line(std::span<char*> words) {
  std::ranges::sort(commands(), {}, [](const Command* command) {
    return std::pair(command->section, std::string_view(command->name));
  });
  refuse_unknown_command(words);
  CLI::App app("Streaming adaptive prediction.", "foreflow");
  app.set_version_flag("--version", std::string("foreflow ") + version);
  app.footer("Start with:\n  foreflow compare speech.wav\n  foreflow COMMAND --help");
  app.require_subcommand(1)->fallthrough();
  Arguments arguments;
  std::vector<std::string> plugins;
  Options(app, arguments)
      .add("--plugin", plugins, "LIB.so", "Add the node types in a shared object");
  for (const Command* command : commands()) {
    CLI::App& parser = *app.add_subcommand(command->name, command->help);
    parser.group(headings.at(static_cast<std::size_t>(command->section)));
    parser.footer(std::string("Examples:\n  ") + command->examples);
    Options options(parser, arguments);
    command->declare(options, arguments);
  }
  try {
    app.parse(reversed_arguments(words));
  } catch (const CLI::CallForHelp&) {
    return [text = app.help()] { print(text); };
  } catch (const CLI::CallForVersion& request) {
    return [text = std::string(request.what())] { print(text + "\n"); };
  } catch (const CLI::ParseError& error) {
    if (words.size() == 1) refuse({}, "{}", app.help());
    refuse({"foreflow"}, "{}; see --help", error.what());
  }
  const auto* chosen =
      *std::ranges::find(commands(), app.get_subcommands().front()->get_name(), &Command::name);
  if (app.get_subcommands().front()->get_option_no_throw("-o") && arguments.output.empty()) {
    arguments.output.push_back('-');
  }
  // A horizon or a cycle must be the same number of frames throughout.
  if (!arguments.forecast.ahead.empty() && arguments.input.time != "ignore")
    arguments.input.time = "even";
  return [chosen, words, arguments, plugins] {
    std::ranges::for_each(plugins, load_plugin);
    Pages::get().open(chosen->name, as_typed(words), arguments);
    chosen->work(arguments);
  };
}

}  // namespace foreflow::cli
