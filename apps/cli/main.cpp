#include "apps/cli/command_line.hpp"
#include "apps/cli/ending.hpp"
#include "apps/cli/pages.hpp"

int main(int count, char** words) {
  foreflow::cli::Ending& ending = foreflow::cli::Ending::get();
  try {
    foreflow::cli::parse_command_line({words, static_cast<std::size_t>(count)})();
  } catch (const std::exception& error) {
    ending.complain(error);
  }
  const int status = ending.conclude();
  foreflow::cli::Pages::get().close();
  return status;
}
