#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <string>
#include <utility>

namespace foreflow {

/// A place in a user's text. Lines and columns count from 1; 0 means "not known".
struct Location {
  std::string file{};
  int line = 0;
  int column = 0;
};

/// `what()` reads "file:line:column: message", with whichever parts of the place are known.
class Error : public std::runtime_error {
 public:
  Error(const Location& where, const std::string& message);
};

/// The command line, graph or input is not acceptable (exit status 2).
class Refusal : public Error {
  using Error::Error;
};

/// A run that had been accepted went wrong (exit status 1).
class Failure : public Error {
  using Error::Error;
};

/// The reader of a pipe has had enough, as `head` does. It is no failure.
class OutputClosed : public std::exception {};

template <class... Args>
[[noreturn]] void refuse(const Location& where, fmt::format_string<Args...> text, Args&&... args) {
  throw Refusal(where, fmt::format(text, std::forward<Args>(args)...));
}

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> text, Args&&... args) {
  throw Failure({}, fmt::format(text, std::forward<Args>(args)...));
}

/// Thrown by a node that cannot go on. The engine adds the node's name and the frame's number.
struct FrameFault : std::runtime_error {
  FrameFault(std::size_t frame_in_block, const std::string& cause)
      : std::runtime_error(cause), frame(frame_in_block) {}
  std::size_t frame;
};

/// `what()`, in words that a user knows.
std::string message_of(const std::exception& error);

/// The system's words for the current `errno`.
std::string system_error_text();

}  // namespace foreflow
