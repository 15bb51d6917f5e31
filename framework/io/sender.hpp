#pragma once

#include <string>
#include <string_view>

#include "framework/base/descriptor.hpp"
#include "framework/base/patience.hpp"

namespace foreflow::io {

/// Sends bytes over a connected, non-blocking socket, and ignores what the other end says.
class Sender {
 public:
  Sender(Descriptor socket, std::string name, const StopFlags& flags)
      : socket_(std::move(socket)), name_(std::move(name)), flags_(flags) {}

  void send(std::string_view bytes);
  /// Returns once the other end has all that was sent.
  void close();

 private:
  /// Waits a little for `events`, and fails if the other end has gone or stalled.
  void await(short events, Patience& patience);
  /// The same, but it only takes note.
  void listen(short events);
  [[nodiscard]] int unacknowledged() const;
  [[noreturn]] void fail_as_dropped(int error);

  Descriptor socket_;
  std::string name_;
  const StopFlags& flags_;
  int error_ = 0;
  bool peer_done_ = false;
  bool broken_ = false;
};

}  // namespace foreflow::io
