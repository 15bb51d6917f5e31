#include "apps/cli/command_line.hpp"

#include <CLI/CLI.hpp>

#include <ranges>

#include "apps/cli/commands.hpp"
#include "apps/cli/printing.hpp"
#include "framework/base/text.hpp"

namespace foreflow::cli {
namespace {

/// Declares the options of one command.
class Options {
 public:
  Options(CLI::App& command, Arguments& arguments) : command_(command), a_(arguments) {}

  template <class T>
  CLI::Option* add(const std::string& names, T& value, const std::string& placeholder,
                   const std::string& help) {
    CLI::Option* option = command_.add_option(names, value, help)->option_text(placeholder);
    return names.front() == '-' ? option->allow_extra_args(false) : option->required();
  }

  /// CLI11 would read 010 as eight.
  template <class T>
  CLI::Option* number(const std::string& name, T& value, const std::string& placeholder, double low,
                      double high, const std::string& help) {
    const auto store = [&value, name, low, high](const std::string& text) {
      const auto parsed = parse_number(text);
      const bool whole = !std::is_floating_point_v<T>;
      if (!parsed || *parsed < low || *parsed > high || (whole && *parsed != std::floor(*parsed))) {
        refuse({name}, "{} is not a {}number from {} to {}", quote(text), whole ? "whole " : "",
               low, high);
      }
      if constexpr (std::is_arithmetic_v<T>) {
        value = static_cast<T>(*parsed);
      } else {
        value = static_cast<typename T::value_type>(*parsed);
      }
    };
    return command_.add_option_function<std::string>(name, store, help)->option_text(placeholder);
  }

  void flag(const std::string& name, bool& value, const std::string& help) {
    command_.add_flag(name, value, help);
  }

  void graph() {
    add("graph", a_.graph, "GRAPH",
        "A YAML file, or a shipped graph such as papers/prnn or examples/anomaly");
    add("--set", a_.settings, "NAME=VALUE", "Set one of the graph's params, or NODE.PARAM");
  }

  void threads() {
    number("--threads", a_.run.threads, "N", 1, limits::threads,
           "Use this many threads [as many as help]");
  }

  void plan() {
    threads();
    number("--block", a_.run.block, "N", 1, limits::block_frames,
           "Frames per block; it never changes the result");
  }

  void session() {
    plan();
    number("--duration", a_.run.duration, "SECONDS", 1e-9, 1e12, "Stop after this much signal");
    add("--summary", a_.summary, "FILE", "Write the scores as JSON");
    flag("--profile", a_.profile, "Print each node's cost and thread, and where threads wait");
    number("--serve", a_.serve, "[PORT]", 0, 65535,
           "Serve a dashboard on this machine; files play in real time");
  }

  void state() {
    add("--save-state", a_.save_state, "FILE", "At the end, save what every node has learned");
    add("--load-state", a_.load_state, "FILE", "Start from what was saved");
  }

  void reading() {
    add("--column", a_.input.columns, "NAME", "The column of a table: a name, or a number from 1");
    add("--channel", a_.input.channel, "N", "The channel of a sound file, from 1 [all]");
    add("--rate", a_.input.rate, "HZ", "Resample sound to this rate, or say what a table's is");
    add("--separator", a_.input.separator, "MARK",
        "Of a table's cells: , ; | tab or space [guessed]");
    add("--decimal", a_.input.decimal, "MARK", "Of a table's numbers: point or comma [guessed]");
  }

  void skip() { add("--skip", a_.skip, "LENGTH", "Frames or time left unscored at the start [1]"); }
  void report() {
    add("--report", a_.report, "FILE.html", "Write a self-contained page of tables and plots");
  }

  void search() {
    add("predictor", a_.graph, "PREDICTOR", "A type or a graph");
    add("inputs", a_.inputs, "INPUT...", "Sound files or tables");
    reading();
    threads();
  }

 private:
  CLI::App& command_;
  Arguments& a_;
};

struct Command {
  const char* name;
  void (*work)(const Arguments&);
  const char* help;
  const char* examples;
  void (*declare)(Options&, Arguments&);
};

constexpr const char* with_help =
    "A type or a graph, with any settings: rls:order=32,forgetting=0.99";

constexpr std::array commands{
    Command{"compare", compare, "Rank predictors on sound files, tables or the microphone",
            "foreflow compare speech.wav\n  foreflow compare co2.csv --with rls --with my.yaml\n  "
            "foreflow compare mic --serve",
            [](Options& o, Arguments& a) {
              o.add("inputs", a.inputs, "INPUT...", "Sound files, tables, - or mic[:DEVICE]");
              o.add("--with", a.with, "PREDICTOR", with_help);
              o.reading();
              o.skip();
              o.report();
              o.session();
            }},
    Command{"predict", predict, "Predict each frame from those before it, or forecast past the end",
            "foreflow predict co2.csv -o predicted.csv\n  foreflow predict co2.csv --ahead 12\n  "
            "foreflow predict speech.wav --residual -o residual.wav",
            [](Options& o, Arguments& a) {
              o.add("input", a.inputs, "INPUT", "A sound file, a table, - or mic[:DEVICE]")
                  ->expected(1);
              o.add("--with", a.with, "PREDICTOR", std::string(with_help) + " [auto]")->expected(1);
              o.add("-o,--output", a.output, "FILE",
                    "A table, or a sound file by its extension [standard output]");
              o.number("--ahead", a.ahead, "K", 1, 1e5,
                       "Write only a forecast of the K frames after the input");
              o.flag("--residual", a.residual,
                     "Write the error, not the prediction, to a sound file");
              o.reading();
              o.skip();
              o.state();
              o.session();
            }},
    Command{"run", run, "Run a graph",
            "foreflow run papers/prnn --set input=speech.wav\n  foreflow run examples/live --serve "
            "--watch",
            [](Options& o, Arguments& a) {
              o.graph();
              o.session();
              o.state();
              o.report();
              o.flag("--watch", a.watch,
                     "Apply the graph file, without stopping, whenever it is saved");
            }},
    Command{
        "sweep", sweep, "Score a grid of settings on many files, on all cores",
        "foreflow sweep rls *.wav --grid order=8:32:8 --grid forgetting=0.99,0.995 -o sweep.csv",
        [](Options& o, Arguments& a) {
          o.search();
          o.add("--grid", a.ranges, "NAME=VALUES", "An axis: A,B,C or FIRST:LAST:STEP");
          o.add("-o,--output", a.output, "FILE", "The table [standard output]");
          o.skip();
          o.report();
        }},
    Command{"tune", tune,
            "Search for the best settings, and check them on data that the search did not see",
            "foreflow tune prnn *.wav -o best.yaml\n  foreflow tune nlms speech.wav --param "
            "step=0.01:1",
            [](Options& o, Arguments& a) {
              o.search();
              o.add("--param", a.ranges, "NAME=LOW:HIGH",
                    "What to tune [orders, steps, forgetting and the like]");
              o.add("-o,--output", a.output, "FILE",
                    "The best graph, for --with [standard output]");
              o.add("--for", a.figure, "FIGURE", "gain_db or segmental_gain_db [gain_db]")
                  ->check(CLI::IsMember({"gain_db", "segmental_gain_db"}));
              o.number("--budget", a.budget, "N", 3, 1e6, "About how many settings to try [100]");
            }},
    Command{"train", train, "Fit a graph's trained_prnn to your own signals, on all cores",
            "foreflow train speech voice/*.wav -o voice.weights\n  foreflow predict other.wav "
            "--with speech:weights=voice.weights",
            [](Options& o, Arguments& a) {
              o.search();
              o.add("-o,--output", a.output, "WEIGHTS", "The best so far, from the first round on")
                  ->required();
              o.add("--validation", a.validation, "INPUT",
                    "Judge on this, and learn from all the others [a part of those]");
              o.number("--frames", a.frames, "N", 1, 1e15,
                       "How many to learn from, repeats included [up to 1e8]");
              o.number("--seed", a.seed, "N", 0, 4e9,
                       "Selects the excerpts and any first weights [1]");
            }},
    Command{"papers", papers, "Rerun the experiments of the PRNN and CERN papers on a clip",
            "foreflow papers speech.wav",
            [](Options& o, Arguments& a) {
              o.add("input", a.inputs, "CLIP", "A sound file")->expected(1);
            }},
    Command{"check", check, "Load a graph and say what is wrong with it, if anything",
            "foreflow check my.yaml", [](Options& o, Arguments& /*a*/) { o.graph(); }},
    Command{"draw", draw, "Print a graph, and its threads, for Graphviz",
            "foreflow draw my.yaml | dot -Tsvg > my.svg",
            [](Options& o, Arguments& /*a*/) {
              o.graph();
              o.plan();
            }},
    Command{
        "nodes", nodes, "List the node types, or describe one",
        "foreflow nodes prnn\n  foreflow nodes speech > my.yaml",
        [](Options& o, Arguments& a) {
          o.add("type", a.graph, "[TYPE]", "A library graph is printed as YAML")->required(false);
          o.flag("--markdown", a.markdown, "Print the whole reference page");
        }},
    Command{"schema", schema, "Print a JSON Schema of graph files, for editors",
            "foreflow schema > foreflow.schema.json", [](Options& /*o*/, Arguments& /*a*/) {}},
    Command{"devices", devices, "List the sound devices", "foreflow devices",
            [](Options& /*o*/, Arguments& /*a*/) {}},
};

void refuse_unknown_command(std::span<char*> words) {
  if (words.size() < 2 || words[1][0] == '-') return;
  std::vector<std::string> names;
  std::ranges::transform(commands, std::back_inserter(names), &Command::name);
  if (std::ranges::find(names, words[1]) != names.end()) return;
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

}  // namespace

std::function<void()> parse_command_line(std::span<char*> words) {
  refuse_unknown_command(words);
  CLI::App app("Streaming adaptive prediction.", "foreflow");
  app.set_version_flag("--version", std::string("foreflow ") + version);
  app.footer("Start with:\n  foreflow compare speech.wav\n  foreflow COMMAND --help");
  app.require_subcommand(1)->fallthrough();
  Arguments arguments;
  std::vector<std::string> plugins;
  Options(app, arguments)
      .add("--plugin", plugins, "LIB.so", "Add the node types in a shared object");
  for (const Command& command : commands) {
    CLI::App& parser = *app.add_subcommand(command.name, command.help);
    parser.footer(std::string("Examples:\n  ") + command.examples);
    Options options(parser, arguments);
    command.declare(options, arguments);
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
      std::ranges::find(commands, app.get_subcommands().front()->get_name(), &Command::name);
  if (app.get_subcommands().front()->get_option_no_throw("-o") && arguments.output.empty()) {
    arguments.output.push_back('-');
  }
  return [work = chosen->work, arguments, plugins] {
    std::ranges::for_each(plugins, load_plugin);
    work(arguments);
  };
}

}  // namespace foreflow::cli
