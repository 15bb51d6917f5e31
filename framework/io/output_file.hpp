#pragma once

#include <string>
#include <string_view>

#include "framework/base/descriptor.hpp"
#include "framework/base/patience.hpp"

namespace foreflow {

class Transaction;

/// A file, device, pipe or descriptor that is being written. `-` is standard output.
class OutputFile {
 public:
  /// With a `transaction`, a file's content goes to a draft. Without one, it is written in place.
  /// `flags` say when to stop waiting for a reader.
  OutputFile(std::string path, Transaction* transaction, const StopFlags& flags);
  OutputFile(const OutputFile&) = delete;
  OutputFile& operator=(const OutputFile&) = delete;
  /// Discards a draft that has not been closed.
  ~OutputFile();

  /// Throws `OutputClosed` if the reader has left. A file gets all of the bytes or none.
  void write(std::string_view bytes);
  /// Overwrites bytes of a file that `is_regular`.
  void write_at(std::size_t offset, std::string_view bytes);
  /// The content is whole. Waits until the disk has a file that was written in place.
  void close();

  /// Whether it may be sought in, and we write it from its start.
  [[nodiscard]] bool is_regular() const { return regular_; }
  /// Whether it is regular, and others can see what has been written so far.
  [[nodiscard]] bool is_in_place() const { return regular_ && !drafted_in_; }
  [[nodiscard]] int descriptor() const { return file_.get(); }
  /// Fails with the cause that `errno` holds.
  [[noreturn]] void fail_to_write() const;

 private:
  void open_path();
  void take_back(std::size_t count) const;

  std::string path_;
  const StopFlags& flags_;
  Descriptor file_;
  Transaction* drafted_in_ = nullptr;
  bool regular_ = false;
  bool may_block_ = false;
  bool terminal_ = false;
};

}  // namespace foreflow
