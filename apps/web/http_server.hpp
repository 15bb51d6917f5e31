#pragma once

#include <boost/asio/io_context.hpp>
#include <functional>
#include <memory>
#include <string>

namespace foreflow::web {

struct Request {
  bool is_post = false;
  std::string path;
  std::string body;
};

struct Response {
  unsigned status = 200;
  std::string type = "application/json";
  std::string body;
};

/// An HTTP server for one user on this machine. It listens on loopback, and answers only requests
/// that carry its random token, name it as their Host, and come from no other Origin.
class HttpServer {
 public:
  /// May be called later, but on the thread that runs `io`.
  using Respond = std::function<void(Response)>;
  using Handler = std::function<void(const Request&, Respond)>;

  /// Port 0 takes any that is free.
  HttpServer(boost::asio::io_context& io, std::uint16_t port, Handler handler);

  /// With the token.
  [[nodiscard]] const std::string& address() const { return address_; }

 private:
  std::string address_;
};

}  // namespace foreflow::web
