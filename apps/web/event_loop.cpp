#include "apps/web/event_loop.hpp"

#include <boost/asio/post.hpp>
#include <future>

namespace foreflow::web {

using namespace std::chrono_literals;

void EventLoop::start(std::function<void()> on_tick) {
  on_tick_ = std::move(on_tick);
  await_tick();
  thread_ = std::thread([this] { io_.run(); });
}

void EventLoop::call(const std::function<void()>& task) {
  const auto work = std::make_shared<std::packaged_task<void()>>(task);
  std::future<void> done = work->get_future();
  boost::asio::post(io_, [work] { (*work)(); });
  done.get();
}

void EventLoop::stop() {
  io_.stop();
  if (thread_.joinable()) thread_.join();
}

void EventLoop::await_tick() {
  timer_.expires_after(100ms);
  timer_.async_wait([this](boost::system::error_code error) {
    if (error) return;
    on_tick_();
    await_tick();
  });
}

}  // namespace foreflow::web
