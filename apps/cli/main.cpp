#include <csignal>
#include <cstdio>

#include "apps/cli/command_line.hpp"
#include "framework/base/error.hpp"

namespace {

int complain(const std::exception& error, int status) {
  std::fprintf(stderr, "%s\n", error.what());
  return status;
}

}  // namespace

int main(int count, char** words) {
  // Both then come back as errors from `write`, which are reported like any other.
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
  try {
    foreflow::cli::parse_command_line({words, static_cast<std::size_t>(count)})();
    return 0;
  } catch (const foreflow::OutputClosed&) {
    return 0;
  } catch (const foreflow::Refusal& refusal) {
    return complain(refusal, 2);
  } catch (const std::exception& failure) {
    return complain(failure, 1);
  }
}
