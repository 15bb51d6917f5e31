#include "framework/io/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstring>
#include <filesystem>

namespace foreflow::io {

ByteSource::ByteSource(const std::string& path, const Location& named_at)
    : descriptor_(path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                              : open(path.c_str(), O_RDONLY | O_CLOEXEC)),
      name_(path == "-" ? "<stdin>" : path) {
  struct stat status{};
  if (!descriptor_ || fstat(descriptor_.get(), &status) != 0) {
    refuse(named_at, "cannot read '{}': {}; check the path", name_, system_error_text());
  }
  if (S_ISDIR(status.st_mode)) refuse(named_at, "'{}' is a folder; name a file in it", name_);
  if (S_ISREG(status.st_mode)) size_ = status.st_size;
}

ByteSource::ByteSource(Descriptor descriptor, std::string name)
    : descriptor_(std::move(descriptor)), name_(std::move(name)) {}

bool ByteSource::fill() {
  if (ended_ || (!size_ && !ready(descriptor_.get(), POLLIN))) return false;
  std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
  end_ -= std::exchange(begin_, 0);
  if (end_ == buffer_.size()) buffer_.resize(2 * end_);
  const ssize_t count = read(descriptor_.get(), buffer_.data() + end_, buffer_.size() - end_);
  if (count < 0) {
    if (errno == EINTR || errno == EAGAIN) return false;
    fail("cannot read {}: {}", name_, system_error_text());
  }
  end_ += static_cast<std::size_t>(count);
  begin_ = std::min(to_pass_over_, end_);
  to_pass_over_ -= begin_;
  ended_ = count == 0;
  return !ended_;
}

bool ByteSource::require(std::size_t count) {
  while (buffered().size() < count && !ended_) fill();
  return buffered().size() >= count;
}

std::string_view ByteSource::peek(std::size_t count) {
  while (buffered().size() < count && !ended_) {
    if (!fill() && !ended_) throw Stalled();
  }
  return buffered();
}

std::optional<std::size_t> ByteSource::remaining() const {
  if (!size_) return std::nullopt;
  return *size_ - std::min(*size_, consumed_);
}

std::string ByteSource::tail(std::size_t count) const {
  const std::size_t size = size_.value_or(0);
  std::string bytes(std::min(count, size), '\0');
  const ssize_t got =
      pread(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(size - bytes.size()));
  bytes.resize(static_cast<std::size_t>(std::max<ssize_t>(got, 0)));
  return bytes;
}

Descriptor ByteSource::whole_file() {
  if (!size_) {
    const std::filesystem::path folder = std::filesystem::temp_directory_path();
    Descriptor copy(open(folder.c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, S_IRUSR | S_IWUSR));
    while (require(1)) {
      const ssize_t written = write(copy.get(), buffered().data(), buffered().size());
      if (written < 0) {
        fail("cannot copy {} to '{}': {}", name_, folder.string(), system_error_text());
      }
      consume(static_cast<std::size_t>(written));
    }
    descriptor_ = std::move(copy);
  }
  lseek(descriptor_.get(), 0, SEEK_SET);
  return std::move(descriptor_);
}

}  // namespace foreflow::io
