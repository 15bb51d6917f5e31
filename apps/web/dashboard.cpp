#include "apps/web/dashboard.hpp"

#include <boost/asio/post.hpp>

#include "apps/web/control_message.hpp"
#include "apps/web/page.hpp"
#include "apps/web/traces.hpp"
#include "framework/graph/draw.hpp"

namespace foreflow::web {
namespace {

/// What is copied while the graph is at rest. It becomes JSON on the server's thread.
struct View {
  explicit View(Session& session)
      : summary(session.summary(Report::Detail::recent)),
        title(session.graph().graph_files.front()) {
    const Graph& graph = session.graph();
    for (const Edge& edge : visible_edges(graph)) {
      edges.push_back({graph.vertices[edge.from.vertex].name(), graph.vertices[edge.to].name(),
                       edge.input->name});
    }
    for (const Vertex& vertex : graph.vertices) {
      for (const Parameter* parameter : vertex.node->declared.parameters) {
        if (parameter->rules().live && !parameter->canonical().empty()) {
          controls[vertex.name()].push_back(
              {parameter->name(), parameter->canonical(), std::string(parameter->help())});
        }
      }
    }
  }

  [[nodiscard]] Json json() const {
    Json nodes = Json::array();
    for (const Summary::Entry& node : summary.nodes) {
      const auto found = controls.find(node.name);
      nodes.push_back(
          {{"name", node.name},
           {"type", node.type},
           {"placement", node.placement},
           {"seconds", node.seconds},
           {"figures", to_json(node.report.figures)},
           {"gauges", to_json(node.report.gauges)},
           {"traces", traces_json(node.report)},
           {"controls", found == controls.end() ? Json::array() : Json(found->second)}});
    }
    return {{"title", title},
            {"frames", summary.frames},
            {"dropped_frames", summary.dropped_frames},
            {"rate", summary.rate},
            {"seconds", summary.seconds},
            {"timed_frames", summary.timed_frames},
            {"load", summary.load()},
            {"nodes", nodes},
            {"edges", edges}};
  }

  Summary summary;
  std::string title;
  std::vector<std::array<std::string, 3>> edges;                            ///< from, to, port
  std::map<std::string, std::vector<std::array<std::string, 3>>> controls;  ///< name, value, help
};

}  // namespace

Dashboard::Dashboard(boost::asio::io_context& io, Session& session, std::uint16_t port)
    : io_(io),
      session_(session),
      server_(io, port, [this](const Request& request, HttpServer::Respond respond) {
        handle(request, std::move(respond));
      }) {}

void Dashboard::handle(const Request& request, HttpServer::Respond respond) {
  if (request.path == "/state") return send_state(std::move(respond));
  if (request.path == "/control" && request.is_post) {
    return control(request.body, std::move(respond));
  }
  if (request.path != "/") return respond({404, "text/plain", "Not found\n"});
  respond({200, "text/html",
           page("foreflow", asset("dashboard.html"),
                std::string(asset("diagram.js")).append(asset("dashboard.js")))});
}

void Dashboard::ask(std::function<std::function<void()>(Session&)> task) {
  session_.post(
      [this, task = std::move(task)](Session& session) { boost::asio::post(io_, task(session)); });
}

void Dashboard::send_state(HttpServer::Respond respond) {
  if (Clock::now() < state_expires_) return respond({.body = state_});
  awaiting_state_.push_back(std::move(respond));
  if (awaiting_state_.size() > 1) return;
  ask([this](Session& session) {
    return [this, view = View(session)] {
      Json state = view.json();
      state["notice"] = notice_;
      state_ = dump(state);
      state_expires_ = Clock::now() + std::chrono::milliseconds(50);
      for (const auto& waiting : std::exchange(awaiting_state_, {})) waiting({.body = state_});
    };
  });
}

void Dashboard::control(const std::string& message, HttpServer::Respond respond) {
  awaiting_control_.push_back(std::move(respond));
  ask([this, message](Session& session) {
    Response response{.body = "{}"};
    try {
      apply_control_message(message, session.graph());
      session.revive();
    } catch (const Refusal& refusal) {
      response = {.status = 400, .body = dump({{"error", refusal.what()}})};
    }
    return [this, response] {
      state_expires_ = {};
      awaiting_control_.front()(response);
      awaiting_control_.pop_front();
    };
  });
}

}  // namespace foreflow::web
