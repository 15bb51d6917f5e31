#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "framework/base/error.hpp"

namespace foreflow {

/// What a path leads to, through any links, as a shell's `>` would find it.
struct Destination {
  /// `-` is the descriptor `standard`.
  explicit Destination(const std::string& name, int standard = 1);

  /// A regular file, present or not. Anything else is written as a stream.
  [[nodiscard]] bool is_file() const;
  [[nodiscard]] bool holds_earlier_file() const;

  std::filesystem::path path;
  /// For `-`, /dev/stderr, /dev/fd/3 and the like.
  std::optional<int> descriptor;
};

/// Refuses a path that plainly cannot be written, without touching it.
void check_writable(const std::string& path, const Location& where);

/// Fails with the cause that `errno` holds, or throws `OutputClosed` if the reader has left.
[[noreturn]] void fail_to_write(const std::string& path);

}  // namespace foreflow
