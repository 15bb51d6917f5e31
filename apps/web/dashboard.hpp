#pragma once

#include <deque>
#include <future>

#include "apps/web/document.hpp"
#include "apps/web/event_loop.hpp"
#include "apps/web/http_server.hpp"
#include "apps/web/run_json.hpp"

namespace foreflow::web {

/// Shows a command's sessions in a browser, one after another, and then their results. The page
/// asks for each update, so a slow browser costs the run nothing. Any thread may call it.
class Dashboard {
 public:
  Dashboard(const Document& document, std::uint16_t port);
  Dashboard(const Dashboard&) = delete;
  Dashboard& operator=(const Dashboard&) = delete;
  ~Dashboard() { loop_.stop(); }

  [[nodiscard]] const std::string& address() const { return server_.address(); }

  /// The session must last until `detach`.
  void attach(const Shown& shown);
  void detach();
  /// A problem that is no run's, or nothing.
  void set_notice(std::string text);
  /// The document is complete. Gives a page that is open a moment to fetch it.
  void see_off();

 private:
  /// A page's request for the state. The page says what it has, so that nothing is sent twice.
  struct Poll {
    HttpServer::Respond respond;
    std::size_t revision = 0;  ///< of the document
    std::size_t runs = 0;
    std::string inspected;  ///< a node
  };

  void handle(const Request& request, HttpServer::Respond respond);
  void take_poll(const std::string& message, HttpServer::Respond respond);
  void on_tick();
  void ask_for_run(const Shown& shown);
  /// `news` are further members of the state.
  void answer_polls(const std::string& news);
  /// Runs `task` between two blocks, and responds with its result.
  void ask(std::function<Json(const Shown&)> task, HttpServer::Respond respond);

  // All these belong to the loop's thread. Connections stay here rather than in the session's
  // tasks, which may never run.
  const Document& document_;
  EventLoop loop_;
  HttpServer server_;
  std::optional<Shown> shown_;
  std::string notice_;
  std::vector<Poll> polls_;
  std::deque<HttpServer::Respond> askers_;
  std::optional<Clock::time_point> asked_at_;  ///< for the run, until it comes
  Clock::time_point next_ask_;
  std::optional<Clock::time_point> page_seen_at_;
  std::optional<std::promise<void>> farewell_;
};

}  // namespace foreflow::web
