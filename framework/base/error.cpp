#include "framework/base/error.hpp"

#include <cerrno>
#include <system_error>

namespace foreflow {
namespace {

std::string prefix(const Location& where) {
  if (where.file.empty()) return "";
  if (where.line == 0) return fmt::format("{}: ", where.file);
  if (where.column == 0) return fmt::format("{}:{}: ", where.file, where.line);
  return fmt::format("{}:{}:{}: ", where.file, where.line, where.column);
}

}  // namespace

Error::Error(const Location& where, const std::string& message)
    : std::runtime_error(prefix(where) + message) {}

std::string system_error_text() {
  return std::generic_category().message(errno);
}

}  // namespace foreflow
