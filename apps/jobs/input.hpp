#pragma once

#include "framework/base/value.hpp"

namespace foreflow::jobs {

/// How to read an input that is named on a command line. Empty settings keep their defaults.
struct InputOptions {
  std::vector<std::string> columns{};
  std::string channel{};
  std::string rate{};
  std::string separator{};
  std::string decimal{};
  std::vector<std::string> conditions{};
  std::vector<std::string> missing{};
  std::string time{};
  std::string odd_rows{};
};

/// The source node for a sound file, a table, `-`, `mic` or `mic:DEVICE`.
Value source_for(const std::string& input, const InputOptions& options);

/// Whether a path's extension is that of a sound file.
bool names_audio(const std::string& path);

}  // namespace foreflow::jobs
