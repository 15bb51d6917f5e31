#pragma once

#include <memory>

#include "framework/base/descriptor.hpp"
#include "framework/node/node.hpp"

namespace foreflow::io {

/// The parameters and the socket of a node that makes or accepts one TCP connection.
class Connection {
 public:
  explicit Connection(Node* owner);
  Connection(const Connection&) = delete;
  Connection& operator=(const Connection&) = delete;
  ~Connection();

  /// Starts to listen, if that is the mode.
  void open();
  /// The connected socket, or an empty one if the other end did not turn up within the usual
  /// patience.
  Descriptor establish();
  /// "host:port"
  [[nodiscard]] std::string name() const;

 private:
  struct Asio;
  Count port_;
  Text host_;
  Choice mode_;
  std::unique_ptr<Asio> asio_;
};

}  // namespace foreflow::io
