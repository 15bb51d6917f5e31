#include "apps/cli/event_loop.hpp"

namespace foreflow::cli {

using namespace std::chrono_literals;

void EventLoop::start(std::function<void(bool)> on_signal, std::function<void()> on_tick) {
  on_signal_ = std::move(on_signal);
  on_tick_ = std::move(on_tick);
  await_signal();
  if (on_tick_) await_tick();
  thread_ = std::thread([this] { io_.run(); });
}

void EventLoop::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

void EventLoop::await_signal() {
  signals_.async_wait([this](boost::system::error_code error, int /*signal*/) {
    if (error) return;
    const auto now = std::chrono::steady_clock::now();
    patience_ends_ = std::min(patience_ends_, now + 1s);
    on_signal_(now > patience_ends_);
    await_signal();
  });
}

void EventLoop::await_tick() {
  timer_.expires_after(100ms);
  timer_.async_wait([this](boost::system::error_code error) {
    if (error) return;
    on_tick_();
    await_tick();
  });
}

}  // namespace foreflow::cli
