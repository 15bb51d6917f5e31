#pragma once

#include <atomic>
#include <string>
#include <string_view>

#include "framework/base/descriptor.hpp"
#include "framework/base/error.hpp"

namespace foreflow {

/// A file being written. Until `commit`, an earlier file of that name stays as it was.
/// Devices, pipes and `-` (standard output) are written directly.
class OutputFile {
 public:
  /// With `in_place`, what is written is at `path` at once and stays there.
  explicit OutputFile(const std::string& path, bool in_place = false);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  ~OutputFile();

  /// Waits for a slow reader unless `give_up` is set. Throws `OutputClosed` if the reader has left.
  void write(std::string_view bytes, const std::atomic<bool>* give_up = nullptr);
  /// Overwrites bytes of a file that `is_regular`.
  void write_at(std::size_t offset, std::string_view bytes);
  /// Waits until the disk has what was written.
  void sync();
  void commit();

  [[nodiscard]] bool is_regular() const { return regular_; }
  [[nodiscard]] bool is_in_place() const { return regular_ && destination_.empty(); }
  [[nodiscard]] int descriptor() const { return file_.get(); }
  /// Fails with the cause that `errno` holds.
  [[noreturn]] void fail_to_write() const;

 private:
  std::string name_;
  std::string destination_;
  std::string draft_;
  Descriptor file_;
  bool regular_ = false;
};

/// Refuses a path that plainly cannot be written, without touching it.
void check_writable(const std::string& path, const Location& where);

}  // namespace foreflow
