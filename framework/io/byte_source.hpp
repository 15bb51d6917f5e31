#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/base/descriptor.hpp"
#include "framework/base/error.hpp"

namespace foreflow::io {

/// Bytes from a file, pipe or socket, with a buffer that callers look into.
class ByteSource {
 public:
  /// `-` is standard input. Refuses a path that cannot be read, pointing to `named_at`.
  ByteSource(const std::string& path, const Location& named_at);
  ByteSource(Descriptor descriptor, std::string name);

  [[nodiscard]] std::string_view buffered() const {
    return {buffer_.data() + begin_, end_ - begin_};
  }
  void consume(std::size_t count) { begin_ += count; }
  /// Adds what arrives within the usual patience, and returns whether anything did. Views of the
  /// buffer become invalid.
  bool fill();
  /// Waits until `count` bytes are buffered. Returns false if the input ends first.
  bool require(std::size_t count);
  /// Nothing more will come, though some may still be buffered.
  [[nodiscard]] bool ended() const { return ended_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Known for a regular file only.
  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }
  /// The whole input as a file that can be read from its start; nothing may have been consumed.
  /// A pipe is first copied, to its end, into a temporary file.
  Descriptor whole_file();

 private:
  Descriptor descriptor_;
  std::string name_;
  std::optional<std::size_t> size_;
  std::vector<char> buffer_ = std::vector<char>(1 << 16);
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  bool ended_ = false;
};

}  // namespace foreflow::io
