#include "apps/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "framework/base/text.hpp"

namespace foreflow::cli {

void Options::add(const std::string& names, std::string& value, const std::string& placeholder,
                  const std::string& help, Times times) {
  command_.add_option(names, value, help)->option_text(placeholder)->required(times == Times::once);
}

void Options::add(const std::string& names, std::vector<std::string>& values,
                  const std::string& placeholder, const std::string& help, Times times) {
  CLI::Option* option = command_.add_option(names, values, help)->option_text(placeholder);
  option->required(times == Times::once || times == Times::at_least_once);
  if (names.front() == '-') option->allow_extra_args(false);
  if (times == Times::once || times == Times::at_most_once) option->expected(1);
}

void Options::flag(const std::string& name, bool& value, const std::string& help) {
  command_.add_flag(name, value, help);
}

void Options::choice(const std::string& name, std::string& value, const std::string& placeholder,
                     const std::vector<std::string>& words, const std::string& help) {
  command_.add_option(name, value, help)->option_text(placeholder)->check(CLI::IsMember(words));
}

/// CLI11 would read 010 as eight.
void Options::add_number(const std::string& name, const std::string& placeholder, Range range,
                         const std::string& help, const std::function<void(double)>& store) {
  const auto parse = [name, range, store](const std::string& text) {
    const auto parsed = parse_number(text);
    if (!parsed || *parsed < range.low || *parsed > range.high ||
        (range.whole && *parsed != std::floor(*parsed))) {
      refuse({name}, "{} is not a {}number from {} to {}", quote(text), range.whole ? "whole " : "",
             range.low, range.high);
    }
    store(*parsed);
  };
  command_.add_option_function<std::string>(name, parse, help)->option_text(placeholder);
}

void Options::graph() {
  add("graph", a_.graph, "GRAPH",
      "A YAML file, or a shipped graph such as papers/prnn or examples/anomaly", Times::once);
  add("--set", a_.settings, "NAME=VALUE", "Set one of the graph's params, or NODE.PARAM");
}

void Options::predictors(Times times) {
  add("--with", a_.with, "PREDICTOR",
      "A type or a graph, with any settings: rls:order=32,forgetting=0.99", times);
}

void Options::threads() {
  number("--threads", a_.run.threads, "N", 1, limits::threads,
         "Use this many threads [as many as help]");
}

void Options::plan() {
  threads();
  number("--block", a_.run.block, "N", 1, limits::block_frames,
         "Frames per block; it never changes the result");
}

void Options::session() {
  plan();
  number("--duration", a_.run.duration, "SECONDS", 1e-9, 1e12, "Stop after this much signal");
  add("--summary", a_.summary, "FILE", "Write the scores as JSON");
  flag("--profile", a_.profile, "Print each node's cost and thread, and where threads wait");
  number("--serve", a_.serve, "[PORT]", 0, 65535,
         "Serve a dashboard on this machine; files play in real time");
}

void Options::state() {
  add("--save-state", a_.save_state, "FILE", "At the end, save what every node has learned");
  add("--load-state", a_.load_state, "FILE", "Start from what was saved");
}

void Options::reading() {
  add("--column", a_.input.columns, "NAME", "The column of a table: a name, or a number from 1");
  add("--channel", a_.input.channel, "N", "The channel of a sound file, from 1 [all]");
  add("--rate", a_.input.rate, "HZ", "Resample sound to this rate, or say what a table's is");
  add("--separator", a_.input.separator, "MARK",
      "Of a table's cells: , ; | tab or space [guessed]");
  add("--decimal", a_.input.decimal, "MARK", "Of a table's numbers: point or comma [guessed]");
  add("--where", a_.input.conditions, "COLUMN=VALUE", "Read only such rows of a table");
  add("--missing", a_.input.missing, "CODE",
      "A number or text that means missing; none turns off -999 and the like");
  choice("--time", a_.input.time, "ignore", {"follow", "ignore"},
         "Take a table's rows as they stand, whatever their times");
  choice("--odd-rows", a_.input.odd_rows, "skip", {"refuse", "skip"},
         "Skip the rows that do not fit a table's columns");
}

void Options::skip() {
  add("--skip", a_.skip, "LENGTH", "Frames or time left unscored at the start [1]");
}

void Options::ahead(const std::string& help) {
  add("--ahead", a_.forecast.ahead, "K|TIME", help + ": 12, 24h, 7d, 6mo");
  add("--period", a_.forecast.periods, "N|TIME",
      "The length of the series' cycle; 1 for none [found]");
  number("--level", a_.forecast.level, "SHARE", 0.01, 0.999,
         "What the intervals should cover [0.95]");
}

void Options::report() {
  add("--report", a_.report, "FILE.html", "Write a self-contained page of tables and plots");
}

void Options::search() {
  add("predictor", a_.graph, "PREDICTOR", "A type or a graph", Times::once);
  add("inputs", a_.inputs, "INPUT...", "Sound files or tables", Times::at_least_once);
  reading();
  threads();
}

}  // namespace foreflow::cli
