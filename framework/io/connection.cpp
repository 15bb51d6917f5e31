#include "framework/io/connection.hpp"

#include <boost/asio/connect.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <thread>

namespace foreflow::io {

using boost::asio::ip::tcp;

struct Connection::Asio {
  boost::asio::io_context io;
  tcp::resolver::results_type endpoints;
  tcp::acceptor acceptor{io};
  tcp::socket socket{io};
  bool pending = false;
  std::optional<boost::system::error_code> outcome;
  /// A listener that was started at the same time as we were gets this long to come up.
  Clock::time_point deadline = Clock::now() + std::chrono::seconds(3);
};

Connection::Connection(Node* owner)
    : port_(owner, "port", "The TCP port.", {.min = 1, .max = 65535, .required = true}),
      host_(owner, "host",
            "The address to listen on or connect to. The default admits this machine only.",
            {.preset = "127.0.0.1"}),
      mode_(owner, "mode", "Wait for the other end to connect, or connect to it.",
            {"listen", "connect"}) {}

Connection::~Connection() = default;

std::string Connection::name() const {
  return fmt::format("{}:{}", *host_, *port_);
}

void Connection::open() {
  asio_ = std::make_unique<Asio>();
  try {
    asio_->endpoints = tcp::resolver(asio_->io).resolve(*host_, std::to_string(port_));
    if (*mode_ == "listen") {
      asio_->acceptor = tcp::acceptor(asio_->io, asio_->endpoints.begin()->endpoint());
    }
  } catch (const boost::system::system_error& error) {
    fail("cannot use {}: {}", name(), error.code().message());
  }
}

Descriptor Connection::establish() {
  Asio& asio = *asio_;
  const std::chrono::milliseconds patience(patience_ms);
  if (!std::exchange(asio.pending, true)) {
    const auto done = [&asio](boost::system::error_code error, auto&&... /*endpoint*/) {
      asio.outcome = error;
    };
    if (asio.acceptor.is_open()) {
      asio.acceptor.async_accept(asio.socket, done);
    } else {
      boost::asio::async_connect(asio.socket, asio.endpoints, done);
    }
  }
  asio.io.restart();
  asio.io.run_for(patience);
  const auto outcome = std::exchange(asio.outcome, std::nullopt);
  if (!outcome) return Descriptor();
  asio.pending = false;
  if (*outcome == boost::asio::error::connection_refused && Clock::now() < asio.deadline) {
    std::this_thread::sleep_for(patience);
    return Descriptor();
  }
  if (*outcome) fail("cannot connect with {}: {}", name(), outcome->message());
  asio.acceptor.close();
  asio.socket.set_option(tcp::no_delay(true));
  asio.socket.set_option(tcp::socket::keep_alive(true));
  asio.socket.native_non_blocking(true);
  return Descriptor(asio.socket.release());
}

}  // namespace foreflow::io
