#pragma once

#include <optional>

#include "apps/jobs/contest.hpp"
#include "apps/jobs/input.hpp"
#include "framework/runtime/session.hpp"

/// Each command throws a `Refusal` or a `Failure`, or has succeeded.
namespace foreflow::cli {

/// Everything that a command line can say. Each command offers the part that it uses.
struct Arguments {
  std::string graph;
  std::vector<std::string> inputs;
  std::vector<std::string> with;
  std::vector<std::string> settings;
  jobs::InputOptions input;
  RunOptions run;
  std::string skip = jobs::usual_skip;

  std::string output;  ///< "-" unless given, for the commands that have one
  std::string summary;
  std::string report;
  std::string save_state;
  std::string load_state;
  bool profile = false;
  bool watch = false;
  std::optional<std::uint16_t> serve;

  std::size_t ahead = 0;
  bool residual = false;
  std::vector<std::string> ranges;  ///< the axes of a sweep or the knobs of a search
  std::string figure = "gain_db";
  std::size_t budget = 100;
  bool markdown = false;

  std::vector<std::string> validation;
  std::size_t frames = 0;
  std::size_t seed = 1;
};

void run(const Arguments& arguments);
void check(const Arguments& arguments);
void draw(const Arguments& arguments);
void compare(const Arguments& arguments);
void predict(const Arguments& arguments);
void sweep(const Arguments& arguments);
void tune(const Arguments& arguments);
void train(const Arguments& arguments);
void papers(const Arguments& arguments);
void nodes(const Arguments& arguments);
void schema(const Arguments& arguments);
void devices(const Arguments& arguments);

}  // namespace foreflow::cli
