#include "apps/web/dashboard.hpp"

#include <ranges>

#include <boost/asio/post.hpp>

#include "apps/web/control_message.hpp"
#include "apps/web/page.hpp"

namespace foreflow::web {
namespace {

using namespace std::chrono_literals;

// The graph pauses while these are copied.
constexpr std::size_t recent_bytes = 600'000;
constexpr std::size_t whole_bytes = 2'000'000;

Response refusal(const std::string& why) {
  return {.status = 400, .body = dump({{"error", why}})};
}

Json control(const std::string& message, Session& session) {
  apply_control_message(message, session.graph(), [&](const auto& parameters, const Value& value) {
    session.steer(parameters, value);
  });
  session.revive();
  return Json::object();
}

}  // namespace

Dashboard::Dashboard(const Document& document, std::uint16_t port)
    : document_(document),
      server_(loop_.io(), port, [this](const Request& request, HttpServer::Respond respond) {
        handle(request, std::move(respond));
      }) {
  loop_.start([this] { on_tick(); });
}

void Dashboard::attach(const Shown& shown) {
  boost::asio::post(loop_.io(), [this, shown] { shown_ = shown; });
}

void Dashboard::detach() {
  loop_.call([this] {
    shown_.reset();
    asked_at_.reset();
    for (const auto& respond : std::exchange(askers_, {})) respond(refusal("the run has ended"));
  });
}

void Dashboard::set_notice(std::string text) {
  boost::asio::post(loop_.io(), [this, text = std::move(text)] { notice_ = text; });
}

void Dashboard::see_off() {
  std::future<void> fetched;
  loop_.call([&] {
    if (page_seen_at_ && Clock::now() < *page_seen_at_ + 3s)
      fetched = farewell_.emplace().get_future();
  });
  if (fetched.valid()) fetched.wait_for(2s);
}

void Dashboard::handle(const Request& request, HttpServer::Respond respond) {
  if (request.path == "/") return respond({200, "text/html", dashboard_page()});
  if (request.path == "/state") return take_poll(request.body, std::move(respond));
  if (request.path == "/whole") {
    return ask(
        [](const Shown& shown) { return run_json(shown, Extent::whole, whole_bytes, false); },
        std::move(respond));
  }
  if (request.path == "/control" && request.is_post) {
    return ask(
        [message = request.body](const Shown& shown) { return control(message, *shown.session); },
        std::move(respond));
  }
  respond({404, "text/plain", "Not found\n"});
}

void Dashboard::take_poll(const std::string& message, HttpServer::Respond respond) {
  Poll poll{std::move(respond), 0, 0, ""};
  try {
    const Json has = message.empty() ? Json::object() : Json::parse(message);
    poll.revision = has.value("revision", poll.revision);
    poll.runs = has.value("runs", poll.runs);
    poll.inspected = has.value("inspect", "");
  } catch (const Json::exception&) {
    return poll.respond(refusal(R"(send {"revision": R, "runs": N, "inspect": NODE}, or nothing)"));
  }
  if (!message.empty()) page_seen_at_ = Clock::now();
  if (poll.revision == document_.revision()) farewell_.reset();
  polls_.push_back(std::move(poll));
}

void Dashboard::on_tick() {
  if (polls_.empty()) return;
  const auto is_behind = [this](const Poll& poll) { return poll.revision != document_.revision(); };
  if (!shown_ || (farewell_ && std::ranges::any_of(polls_, is_behind))) return answer_polls("");
  if (!asked_at_ && Clock::now() >= next_ask_) return ask_for_run(*shown_);
  if (asked_at_ && Clock::now() > *asked_at_ + 1s)
    answer_polls(R"(,"holdup":)" + dump(shown_->recorder->holdup()));
}

void Dashboard::ask_for_run(const Shown& shown) {
  asked_at_ = Clock::now();
  const std::vector inspected(std::from_range, polls_ | std::views::transform(&Poll::inspected));
  shown.session->post([this, shown, inspected](Session& /*session*/) {
    const Clock::time_point began = Clock::now();
    for (const std::string& node : inspected) shown.recorder->probe(node);
    Json run = run_json(shown, Extent::recent, recent_bytes, true);
    // However large the graph, it spends at most a twentieth of its time on this.
    const Clock::time_point next = began + 20 * (Clock::now() - began);
    boost::asio::post(loop_.io(), [this, next, run = std::move(run)] {
      asked_at_.reset();
      next_ask_ = next;
      answer_polls(R"(,"run":)" + dump(run));
    });
  });
}

void Dashboard::answer_polls(const std::string& news) {
  for (const Poll& poll : std::exchange(polls_, {})) {
    poll.respond(
        {.body = fmt::format(
             R"({{"frames":{},"notice":{},"document":{}{}}})",
             shown_ ? shown_->session->frames_read() : 0, dump(notice_),
             poll.revision == document_.revision() ? "null" : document_.json(poll.runs), news)});
  }
}

void Dashboard::ask(std::function<Json(const Shown&)> task, HttpServer::Respond respond) {
  if (!shown_) return respond(refusal("the run has ended"));
  askers_.push_back(std::move(respond));
  shown_->session->post([this, shown = *shown_, task = std::move(task)](Session& /*session*/) {
    Json result;
    std::string error;
    try {
      result = task(shown);
    } catch (const std::exception& refused) {
      error = message_of(refused);
    }
    boost::asio::post(loop_.io(), [this, result = std::move(result), error] {
      askers_.front()(error.empty() ? Response{.body = dump(result)} : refusal(error));
      askers_.pop_front();
    });
  });
}

}  // namespace foreflow::web
