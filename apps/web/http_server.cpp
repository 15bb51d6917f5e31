#include "apps/web/http_server.hpp"

#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/beast/core/flat_buffer.hpp>
#include <boost/beast/http/parser.hpp>
#include <boost/beast/http/read.hpp>
#include <boost/beast/http/string_body.hpp>
#include <boost/beast/http/write.hpp>
#include <random>

#include "framework/base/error.hpp"

namespace foreflow::web {
namespace {

namespace http = boost::beast::http;
using boost::asio::ip::tcp;
using boost::system::error_code;

constexpr std::size_t most_connections = 64;
constexpr std::size_t most_body_bytes = 4096;
constexpr std::chrono::seconds longest_exchange{10};

struct Site {
  tcp::acceptor acceptor;
  std::string query;  ///< "?token=..."
  HttpServer::Handler handler;
};

std::string random_token() {
  std::random_device source("/dev/urandom");
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

bool equal_in_constant_time(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  int difference = 0;
  for (std::size_t i = 0; i < a.size(); ++i) difference |= a[i] ^ b[i];
  return difference == 0;
}

/// Any port will do, so that a tunnel can reach it. Another name would be DNS rebinding.
bool is_loopback_host(const std::string& host) {
  const std::size_t colon = std::min(host.find(':'), host.size());
  const std::string name = host.substr(0, colon);
  return (name == "127.0.0.1" || name == "localhost") &&
         host.find_first_not_of("0123456789", colon + 1) == std::string::npos;
}

/// One request and its response.
class Exchange : public std::enable_shared_from_this<Exchange> {
 public:
  Exchange(tcp::socket socket, std::shared_ptr<Site> site)
      : socket_(std::move(socket)),
        deadline_(socket_.get_executor(), longest_exchange),
        site_(std::move(site)) {
    parser_.body_limit(most_body_bytes);
  }

  void start() {
    deadline_.async_wait([self = weak_from_this()](error_code error) {
      if (const auto late = self.lock(); late && !error) error = late->socket_.close(error);
    });
    http::async_read(socket_, buffer_, parser_,
                     [self = shared_from_this()](error_code error, std::size_t /*size*/) {
                       error ? self->respond({400, "text/plain", "Bad request\n"})
                             : self->handle(self->parser_.get());
                     });
  }

 private:
  void handle(const http::request<http::string_body>& request) {
    const std::string target(request.target());
    const std::string host(request[http::field::host]);
    const std::size_t query = std::min(target.find('?'), target.size());
    const bool own_origin =
        request.count(http::field::origin) == 0 || request[http::field::origin] == "http://" + host;
    if (!is_loopback_host(host) || !own_origin ||
        !equal_in_constant_time(target.substr(query), site_->query)) {
      return respond({403, "text/plain", "Forbidden. Open the address that foreflow printed.\n"});
    }
    site_->handler(
        {request.method() == http::verb::post, target.substr(0, query), request.body()},
        [self = shared_from_this()](Response response) { self->respond(std::move(response)); });
  }

  void respond(Response response) {
    response_.result(response.status);
    response_.set(http::field::content_type, response.type + "; charset=utf-8");
    response_.set(http::field::cache_control, "no-store");
    response_.set("Referrer-Policy", "same-origin");
    response_.set("X-Content-Type-Options", "nosniff");
    response_.set("X-Frame-Options", "DENY");
    response_.keep_alive(false);
    response_.body() = std::move(response.body);
    response_.prepare_payload();
    http::async_write(socket_, response_,
                      [self = shared_from_this()](error_code /*error*/, std::size_t /*size*/) {});
  }

  tcp::socket socket_;
  boost::asio::steady_timer deadline_;
  std::shared_ptr<Site> site_;
  boost::beast::flat_buffer buffer_;
  http::request_parser<http::string_body> parser_;
  http::response<http::string_body> response_;
};

void accept(const std::shared_ptr<Site>& site) {
  site->acceptor.async_accept([site](error_code error, tcp::socket socket) {
    // Each exchange holds a share of the site.
    if (!error && site.use_count() <= long{most_connections}) {
      std::make_shared<Exchange>(std::move(socket), site)->start();
    }
    accept(site);
  });
}

}  // namespace

HttpServer::HttpServer(boost::asio::io_context& io, std::uint16_t port, Handler handler) {
  try {
    const auto site = std::make_shared<Site>(
        Site{tcp::acceptor(io, {boost::asio::ip::address_v4::loopback(), port}),
             "?token=" + random_token(), std::move(handler)});
    address_ =
        fmt::format("http://127.0.0.1:{}/{}", site->acceptor.local_endpoint().port(), site->query);
    accept(site);
  } catch (const boost::system::system_error& error) {
    refuse({"--serve"}, "cannot listen on port {}: {}; choose another, or leave it out", port,
           error.code().message());
  }
}

}  // namespace foreflow::web
