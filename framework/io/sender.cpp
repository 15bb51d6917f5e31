#include "framework/io/sender.hpp"

#include <linux/sockios.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

#include <chrono>
#include <climits>
#include <system_error>
#include <thread>

namespace foreflow::io {

void Sender::send(std::string_view bytes) {
  broken_ = true;
  for (Patience patience(flags_); !bytes.empty();) {
    const ssize_t sent = ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL);
    if (sent >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(sent));
      patience.renew();
    } else if (errno != EAGAIN && errno != EINTR) {
      fail_as_dropped(errno);
    } else {
      await(POLLOUT, patience);
    }
  }
  broken_ = false;
}

/// A socket that is closed with bytes unread, or that gets some afterwards, resets the connection
/// and drops what it has not yet sent.
void Sender::close() {
  using namespace std::chrono_literals;
  if (broken_ || flags_.failed) return;
  shutdown(socket_.get(), SHUT_WR);
  // The end of the stream counts as a byte.
  for (Patience patience(flags_); unacknowledged() > 1;) await(0, patience);
  // The other end has everything, and as a rule closes at once.
  const auto deadline = std::chrono::steady_clock::now() + 1s;
  while (!peer_done_ && std::chrono::steady_clock::now() < deadline) listen(0);
}

void Sender::await(short events, Patience& patience) {
  const int before = unacknowledged();
  listen(events);
  if (error_ != 0) fail_as_dropped(error_);
  unacknowledged() < before ? patience.renew() : patience.spend(name_);
}

void Sender::listen(short events) {
  // Once both ends have finished sending, a socket is ready for ever.
  if (peer_done_ && events == 0) std::this_thread::sleep_for(std::chrono::milliseconds(1));
  if (!ready(socket_.get(), static_cast<short>(events | (peer_done_ ? 0 : POLLIN)))) return;
  socklen_t size = sizeof error_;
  getsockopt(socket_.get(), SOL_SOCKET, SO_ERROR, &error_, &size);
  const ssize_t heard = recv(socket_.get(), nullptr, INT_MAX, MSG_TRUNC);
  if (heard < 0 && errno != EAGAIN && errno != EINTR) error_ = errno;
  peer_done_ = peer_done_ || heard == 0 || error_ != 0;
}

int Sender::unacknowledged() const {
  int bytes = 0;
  ioctl(socket_.get(), SIOCOUTQ, &bytes);
  return bytes;
}

void Sender::fail_as_dropped(int error) {
  fail("the connection on {} was dropped: {}", name_, std::generic_category().message(error));
}

}  // namespace foreflow::io
