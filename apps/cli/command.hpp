#pragma once

#include "apps/cli/options.hpp"

namespace foreflow::cli {

using Times = Options::Times;

/// The headings of `foreflow --help`, in order.
enum class Section : std::uint8_t { jobs, graphs, search, reference };

/// A constant of this type, in the command's file, adds the command to the program.
struct Command {
  Command(const char* name, Section section, void (*work)(const Arguments&), const char* help,
          const char* examples, void (*declare)(Options&, Arguments&)) noexcept;

  const char* name;
  Section section;
  /// Throws a `Refusal` or a `Failure`, or has succeeded.
  void (*work)(const Arguments&);
  const char* help;
  const char* examples;
  void (*declare)(Options&, Arguments&);
};

}  // namespace foreflow::cli
