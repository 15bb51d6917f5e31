#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "framework/base/descriptor.hpp"
#include "framework/base/error.hpp"

namespace foreflow::io {

/// Thrown by `ByteSource::peek`. A parser that consumes only what it has finished with can simply
/// be called again.
class Stalled : public std::exception {};

/// Bytes from a file, pipe or socket, with a buffer that callers look into.
class ByteSource {
 public:
  /// `-` is standard input. Refuses a path that cannot be read, pointing to `named_at`.
  ByteSource(const std::string& path, const Location& named_at);
  ByteSource(Descriptor descriptor, std::string name);

  [[nodiscard]] std::string_view buffered() const {
    return {buffer_.data() + begin_, end_ - begin_};
  }
  /// What is not buffered yet is passed over as it arrives.
  void consume(std::size_t count) {
    const std::size_t at_once = std::min(count, end_ - begin_);
    begin_ += at_once;
    to_pass_over_ += count - at_once;
    consumed_ += count;
  }
  /// Adds what arrives within the usual patience, and returns whether anything did. Views of the
  /// buffer become invalid.
  bool fill();
  /// Waits until `count` bytes are buffered. Returns false if the input ends first.
  bool require(std::size_t count);
  /// All that is buffered, which is at least `count` bytes unless the input has ended. Throws
  /// `Stalled` if nothing arrives within the usual patience.
  std::string_view peek(std::size_t count);
  /// Nothing more will come, though some may still be buffered.
  [[nodiscard]] bool ended() const { return ended_; }

  [[nodiscard]] const std::string& name() const { return name_; }
  /// Known for a regular file only.
  [[nodiscard]] std::optional<std::size_t> size() const { return size_; }
  [[nodiscard]] std::size_t consumed() const { return consumed_; }
  /// How many bytes of a regular file have not been consumed.
  [[nodiscard]] std::optional<std::size_t> remaining() const;
  /// Up to `count` of the last bytes of a regular file; nothing for other input.
  [[nodiscard]] std::string tail(std::size_t count) const;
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
  std::size_t consumed_ = 0;
  std::size_t to_pass_over_ = 0;
  bool ended_ = false;
};

}  // namespace foreflow::io
