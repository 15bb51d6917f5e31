#include "framework/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <climits>
#include <filesystem>
#include <random>

namespace foreflow {

namespace fs = std::filesystem;

OutputFile::OutputFile(const std::string& path, bool in_place)
    : name_(path == "-" ? "standard output" : "'" + path + "'") {
  constexpr int flags = O_WRONLY | O_CLOEXEC | O_CREAT;
  constexpr mode_t anyone = 0666;
  struct stat earlier{};
  const bool exists = stat(path.c_str(), &earlier) == 0;
  const bool standard = path == "-" || path == "/dev/stdout";
  regular_ = !standard && (!exists || S_ISREG(earlier.st_mode));
  if (standard) {
    file_ = Descriptor(fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
  } else if (in_place || !regular_) {
    file_ = Descriptor(open(path.c_str(), flags | O_TRUNC, anyone));
  } else {
    const fs::path destination = fs::weakly_canonical(fs::absolute(path));  // through any link
    destination_ = destination;
    draft_ = destination.parent_path() / fmt::format(".foreflow-{:x}", std::random_device()());
    file_ = Descriptor(open(draft_.c_str(), flags | O_EXCL, anyone));
    if (file_ && exists) fchmod(file_.get(), earlier.st_mode & ACCESSPERMS);
  }
  if (!file_) fail_to_write();
}

OutputFile::~OutputFile() {
  if (!draft_.empty()) unlink(draft_.c_str());
}

void OutputFile::write(std::string_view bytes, const std::atomic<bool>* give_up) {
  while (!bytes.empty()) {
    std::size_t count = bytes.size();
    if (!regular_ && give_up) {
      if (!ready(file_.get(), POLLOUT)) {
        if (*give_up) return;
        continue;
      }
      count = std::min<std::size_t>(count, PIPE_BUF);  // so much cannot block
    }
    const ssize_t written = ::write(file_.get(), bytes.data(), count);
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR && errno != EAGAIN) {
      fail_to_write();
    }
  }
}

void OutputFile::write_at(std::size_t offset, std::string_view bytes) {
  if (pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) < 0) {
    fail_to_write();
  }
}

void OutputFile::sync() {
  if (regular_ && fsync(file_.get()) != 0) fail_to_write();
}

void OutputFile::commit() {
  if (draft_.empty()) return;
  if (rename(draft_.c_str(), destination_.c_str()) != 0) fail_to_write();
  draft_.clear();
}

void OutputFile::fail_to_write() const {
  if (errno == EPIPE) throw OutputClosed();
  fail("cannot write {}: {}", name_, system_error_text());
}

void check_writable(const std::string& path, const Location& where) {
  if (path == "-") return;
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) refuse(where, "'{}' is a folder; name a file in it", path);
  const fs::path folder = fs::absolute(path, ignored).parent_path();
  if (!fs::is_directory(folder, ignored)) {
    refuse(where, "cannot write '{}': its folder does not exist; make it first", path);
  }
  if (access(fs::exists(path, ignored) ? path.c_str() : folder.c_str(), W_OK) != 0) {
    refuse(where, "cannot write '{}': {}", path, system_error_text());
  }
}

}  // namespace foreflow
