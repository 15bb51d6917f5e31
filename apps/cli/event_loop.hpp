#pragma once

#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <boost/asio/steady_timer.hpp>
#include <functional>
#include <thread>

namespace foreflow::cli {

/// A thread for signals, timers and sockets, which keeps them all away from the frames.
class EventLoop {
 public:
  EventLoop() = default;
  EventLoop(const EventLoop&) = delete;
  EventLoop& operator=(const EventLoop&) = delete;
  ~EventLoop() { stop(); }

  /// `on_signal` is called for SIGINT and SIGTERM; `impatient` says that an earlier one has
  /// had a second to work. `on_tick` is called ten times a second.
  void start(std::function<void(bool impatient)> on_signal,
             std::function<void()> on_tick = nullptr);
  /// No handler runs after this.
  void stop();

  boost::asio::io_context& io() { return io_; }

 private:
  void await_signal();
  void await_tick();

  boost::asio::io_context io_{1};
  boost::asio::signal_set signals_{io_, SIGINT, SIGTERM};
  boost::asio::steady_timer timer_{io_};
  std::function<void(bool)> on_signal_;
  std::function<void()> on_tick_;
  std::chrono::steady_clock::time_point patience_ends_ =
      std::chrono::steady_clock::time_point::max();
  std::thread thread_;
};

}  // namespace foreflow::cli
