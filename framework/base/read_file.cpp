#include "framework/base/read_file.hpp"

#include <array>
#include <fstream>

namespace foreflow {

std::string read_file(const std::string& path, std::size_t most_bytes, const Location& named_at) {
  std::ifstream file(path, std::ios::binary);
  std::string content;
  std::array<char, 16384> piece{};
  while (file) {
    file.read(piece.data(), piece.size());
    content.append(piece.data(), static_cast<std::size_t>(file.gcount()));
    if (content.size() > most_bytes) {
      refuse(named_at, "'{}' is larger than the limit of {} MiB", path, most_bytes >> 20);
    }
  }
  if (!file.eof()) refuse(named_at, "cannot read '{}': {}", path, system_error_text());
  return content;
}

}  // namespace foreflow
