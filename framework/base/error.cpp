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

std::string message_of(const std::exception& error) {
  if (!dynamic_cast<const std::bad_alloc*>(&error)) return error.what();
  return "out of memory; allow the process more, or use a smaller graph or fewer threads";
}

std::string system_error_text() {
  return std::generic_category().message(errno);
}

}  // namespace foreflow
