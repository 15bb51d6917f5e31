#pragma once

#include <deque>

#include "apps/web/http_server.hpp"
#include "framework/runtime/session.hpp"

namespace foreflow::web {

/// Shows a running session in a browser. The page asks for each update, and the graph pauses only
/// to copy a few traces, so a slow browser costs it nothing.
class Dashboard {
 public:
  /// Use it on the thread that runs `io`.
  Dashboard(boost::asio::io_context& io, Session& session, std::uint16_t port);

  [[nodiscard]] const std::string& address() const { return server_.address(); }
  /// A problem for the page to show, or nothing.
  void set_notice(std::string text) { notice_ = std::move(text); }

 private:
  void handle(const Request& request, HttpServer::Respond respond);
  void send_state(HttpServer::Respond respond);
  void control(const std::string& message, HttpServer::Respond respond);
  /// Runs `task` between blocks, and then `reply`, its result, back on this thread.
  void ask(std::function<std::function<void()>(Session&)> task);

  boost::asio::io_context& io_;
  Session& session_;
  HttpServer server_;
  std::string notice_;
  std::string state_;
  Clock::time_point state_expires_;
  // Connections stay here rather than in the session's tasks, which may outlive them.
  std::vector<HttpServer::Respond> awaiting_state_;
  std::deque<HttpServer::Respond> awaiting_control_;
};

}  // namespace foreflow::web
