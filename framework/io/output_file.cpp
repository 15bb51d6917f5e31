#include "framework/io/output_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <algorithm>
#include <climits>
#include <thread>

#include "framework/io/destination.hpp"
#include "framework/io/transaction.hpp"

namespace foreflow {

OutputFile::OutputFile(std::string path, Transaction* transaction, const StopFlags& flags)
    : path_(std::move(path)), flags_(flags) {
  const Destination to(path_);
  if (to.descriptor) {
    file_ = Descriptor(fcntl(*to.descriptor, F_DUPFD_CLOEXEC, 0));
  } else if (transaction && to.is_file()) {
    file_ = transaction->draft(path_, to.path);
    drafted_in_ = transaction;
  } else {
    open_path();
  }
  struct stat status{};
  if (!file_ || fstat(file_.get(), &status) != 0) fail_to_write();
  may_block_ = !S_ISREG(status.st_mode);
  terminal_ = isatty(file_.get()) != 0 || errno == EIO;  // the latter once it has hung up
  regular_ = !may_block_ && (fcntl(file_.get(), F_GETFL) & O_APPEND) == 0 &&
             lseek(file_.get(), 0, SEEK_CUR) == 0;
}

OutputFile::~OutputFile() {
  if (drafted_in_) drafted_in_->discard(path_);
}

/// A named pipe cannot be opened until it has a reader.
void OutputFile::open_path() {
  for (Patience patience(flags_);; patience.spend("'" + path_ + "'")) {
    const int flags = O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOCTTY;
    file_ = Descriptor(open(path_.c_str(), flags | O_NONBLOCK, DEFFILEMODE));
    if (file_) fcntl(file_.get(), F_SETFL, flags);
    if (file_ || errno != ENXIO || !std::filesystem::is_fifo(path_)) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(patience_ms));
  }
}

void OutputFile::write(std::string_view bytes) {
  Patience patience(flags_);
  for (const std::size_t size = bytes.size(); !bytes.empty();) {
    if (may_block_ && !ready(file_.get(), POLLOUT)) {
      patience.spend(path_ == "-" ? "standard output" : "'" + path_ + "'");
      continue;
    }
    patience.renew();
    // A pipe that is ready has room for PIPE_BUF bytes.
    const ssize_t written =
        ::write(file_.get(), bytes.data(),
                std::min<std::size_t>(bytes.size(), may_block_ ? PIPE_BUF : SSIZE_MAX));
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR && errno != EAGAIN) {
      take_back(size - bytes.size());
      fail_to_write();
    }
  }
}

/// Half a row would read back as another number.
void OutputFile::take_back(std::size_t count) const {
  if (may_block_ || count == 0) return;
  const int cause = errno;
  std::ignore = ftruncate(file_.get(), lseek(file_.get(), -static_cast<off_t>(count), SEEK_CUR));
  errno = cause;
}

void OutputFile::write_at(std::size_t offset, std::string_view bytes) {
  if (pwrite(file_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset)) < 0) {
    fail_to_write();
  }
}

void OutputFile::close() {
  // Files of the kernel's own, as in /proc, have no disk.
  if (is_in_place() && fsync(file_.get()) != 0 && errno != EINVAL) fail_to_write();
  drafted_in_ = nullptr;
  file_ = Descriptor();
}

void OutputFile::fail_to_write() const {
  if (terminal_ && errno == EIO) throw OutputClosed();
  foreflow::fail_to_write(path_);
}

}  // namespace foreflow
