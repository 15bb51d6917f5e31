#include "framework/io/draft.hpp"

#include <fcntl.h>
#include <linux/limits.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include <cstring>
#include <random>
#include <vector>

#include "framework/io/destination.hpp"

namespace foreflow {
namespace {

namespace fs = std::filesystem;

/// Access control lists are among them.
bool copy_attributes(const char* from, int to) {
  std::vector<char> names(XATTR_LIST_MAX);
  const ssize_t size = listxattr(from, names.data(), names.size());
  for (const char* name = names.data(); name < names.data() + std::max<ssize_t>(size, 0);
       name += std::strlen(name) + 1) {
    std::vector<char> value(XATTR_SIZE_MAX);
    const ssize_t length = getxattr(from, name, value.data(), value.size());
    if (length < 0 || fsetxattr(to, name, value.data(), length, 0) != 0) return false;
  }
  return true;
}

}  // namespace

Draft::Draft(std::string name, fs::path destination)
    : name_(std::move(name)), destination_(std::move(destination)) {
  std::error_code ignored;
  const bool replaces = fs::exists(destination_, ignored);
  // The earlier file may be private, and it may be writable in a folder that is not.
  const mode_t mode = replaces ? S_IRUSR | S_IWUSR : DEFFILEMODE;
  if (create_in(destination_.parent_path(), mode)) return;
  if (!replaces || !create_in(fs::temp_directory_path(ignored), mode)) fail_to_write(name_);
}

Draft::~Draft() {
  if (!path_.empty()) unlink(path_.c_str());
}

bool Draft::create_in(const fs::path& folder, mode_t mode) {
  constexpr std::size_t longest_stem = NAME_MAX - 20;
  path_ = folder / fmt::format(".{}.foreflow-{:08x}",
                               destination_.filename().native().substr(0, longest_stem),
                               std::random_device()());
  file_ = Descriptor(open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
  return static_cast<bool>(file_);
}

void Draft::stage() {
  if (fsync(file_.get()) != 0) fail_to_write(name_);
  const fs::path folder = destination_.parent_path();
  const bool renamable = path_.parent_path() == folder && eaccess(path_.c_str(), F_OK) == 0 &&
                         eaccess(folder.c_str(), W_OK) == 0;
  std::error_code ignored;
  if (renamable && (!fs::exists(destination_, ignored) || impersonate_earlier())) return;

  earlier_ = Descriptor(open(destination_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!earlier_) fail_to_write(name_);
  const off_t size = lseek(file_.get(), 0, SEEK_END);
  if (size > 0 && fallocate(earlier_.get(), FALLOC_FL_KEEP_SIZE, 0, size) != 0 &&
      errno != EOPNOTSUPP) {
    fail_to_write(name_);
  }
}

/// Gives the draft all that the earlier file has besides its content, if that can be done.
bool Draft::impersonate_earlier() {
  struct statx earlier{};
  return statx(AT_FDCWD, destination_.c_str(), 0, STATX_BASIC_STATS, &earlier) == 0 &&
         S_ISREG(earlier.stx_mode) && earlier.stx_nlink == 1 &&
         eaccess(destination_.c_str(), W_OK) == 0 &&
         (earlier.stx_attributes & STATX_ATTR_MOUNT_ROOT) == 0 &&
         fchown(file_.get(), earlier.stx_uid, earlier.stx_gid) == 0 &&
         copy_attributes(destination_.c_str(), file_.get()) &&
         fchmod(file_.get(), earlier.stx_mode & ACCESSPERMS) == 0;
}

bool Draft::copy_in() {
  const off_t size = lseek(file_.get(), 0, SEEK_END);
  for (off_t done = 0; done < size;) {
    if (sendfile(earlier_.get(), file_.get(), &done, size - done) <= 0) return false;
  }
  return ftruncate(earlier_.get(), size) == 0 && fsync(earlier_.get()) == 0;
}

void Draft::publish() {
  if (earlier_ ? !copy_in() : rename(path_.c_str(), destination_.c_str()) != 0) {
    const std::string cause = system_error_text();
    fail("cannot write '{}': {}; the result is in '{}'", name_, cause,
         std::exchange(path_, {}).native());
  }
  if (!earlier_) path_.clear();
}

}  // namespace foreflow
