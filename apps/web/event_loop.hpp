#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <thread>

namespace foreflow::web {

/// A thread for timers and sockets, which keeps them away from the frames.
class EventLoop {
 public:
  EventLoop() = default;
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() { stop(); }

  /// `on_tick` is called ten times a second.
  void start(std::function<void()> on_tick);
  /// Runs `task` on the loop's thread, and waits for that.
  void call(const std::function<void()>& task);
  /// No handler runs after this.
  void stop();

  boost::asio::io_context& io() { return io_; }

 private:
  void await_tick();

  boost::asio::io_context io_{1};
  boost::asio::steady_timer timer_{io_};
  std::function<void()> on_tick_;
  std::thread thread_;
};

}  // namespace foreflow::web
