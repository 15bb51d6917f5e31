#include "framework/io/destination.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>

#include "framework/base/text.hpp"

namespace foreflow {

namespace fs = std::filesystem;

Destination::Destination(const std::string& name, int standard) {
  if (name == "-") {
    descriptor = standard;
    return;
  }
  constexpr int most_links = 40;  // as in Linux
  std::error_code error;
  const fs::path descriptors = fs::weakly_canonical("/proc/self/fd", error);
  path = fs::absolute(name, error);
  for (int links = 0; links < most_links; ++links) {
    const fs::path folder = fs::canonical(path.parent_path(), error);
    if (error) return;
    path = folder / path.filename();
    if (const auto number = parse_number(path.filename().native());
        folder == descriptors && number >= 0 && number < 1e9) {
      descriptor = static_cast<int>(number.value_or(0));
      return;
    }
    const fs::path target = fs::read_symlink(path, error);
    // A link to another process's pipe names no path, yet it can be opened.
    if (error || (fs::exists(path, error) && !fs::exists(folder / target, error))) return;
    path = folder / target;
  }
}

bool Destination::is_file() const {
  std::error_code ignored;
  return holds_earlier_file() || (!descriptor && !fs::exists(path, ignored));
}

bool Destination::holds_earlier_file() const {
  std::error_code ignored;
  return !descriptor && fs::is_regular_file(path, ignored);
}

void check_writable(const std::string& path, const Location& where) {
  const Destination to(path);
  if (to.descriptor) {
    // Those that this program opened for itself are closed on exec.
    if (fcntl(*to.descriptor, F_GETFD) != 0 ||
        (fcntl(*to.descriptor, F_GETFL) & O_ACCMODE) == O_RDONLY) {
      refuse(where, "cannot write '{}': descriptor {} is not open for writing", path,
             *to.descriptor);
    }
    return;
  }
  std::error_code ignored;
  if (fs::is_directory(to.path, ignored))
    refuse(where, "'{}' is a folder; name a file in it", path);
  const fs::path folder = to.path.parent_path();
  if (!fs::is_directory(folder, ignored)) {
    refuse(where, "cannot write '{}': its folder does not exist; make it first", path);
  }
  if (eaccess(to.path.c_str(), W_OK) != 0 &&
      (errno != ENOENT || eaccess(folder.c_str(), W_OK) != 0)) {
    refuse(where, "cannot write '{}': {}", path, system_error_text());
  }
}

void fail_to_write(const std::string& path) {
  if (errno == EPIPE) throw OutputClosed();
  fail("cannot write {}: {}", path == "-" ? "standard output" : "'" + path + "'",
       system_error_text());
}

}  // namespace foreflow
