#include <thread>

#include "framework/threads/pacer.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

constexpr const char* before = R"(nodes:
  x: {type: signal, shape: noise, frames: 3000}
  p: {type: rls, in: x}
  q: {type: nlms, in: x}
  kept: {type: recorder, in: [x, p]}
  changed: {type: recorder, in: q}
)";

std::string replaced(std::string text, const std::string& from, const std::string& to) {
  return text.replace(text.find(from), from.size(), to);
}

/// Runs `before`, and `task` once 1000 frames have gone by.
std::map<std::string, Signal> interrupted_by(const Session::Task& task, std::size_t threads) {
  Session session(Description::from_text(before), {}, {.threads = threads, .block = 100});
  Session::Task wait = [&](Session& running) {
    running.frames_read() < 1000 ? running.post(wait) : task(running);
  };
  session.post(wait);
  session.run();
  return recordings(session);
}

}  // namespace

TEST_CASE("A reload keeps unchanged nodes, and loses and repeats no frame") {
  const std::size_t threads = GENERATE(1, 3);
  const auto undisturbed = record(before);
  const std::string after =
      replaced(before, "nlms", "nlms, order: 4") + "  added: {type: recorder, in: p.error}\n";
  const auto reloaded = interrupted_by(
      [&](Session& session) { session.reload(Description::from_text(after)); }, threads);
  CHECK(identical(reloaded.at("kept"), undisturbed.at("kept")));
  CHECK(reloaded.at("added").size() == 2000);
  CHECK(reloaded.at("changed")[999] == undisturbed.at("changed")[999]);
  CHECK(reloaded.at("changed")[1000] == 0);
}

TEST_CASE("A reload that changes a live parameter keeps what was learned") {
  const auto undisturbed = record(before);
  const auto reloaded = interrupted_by(
      [&](Session& session) {
        session.reload(Description::from_text(replaced(before, "nlms", "nlms, step: 0.01")));
      },
      1);
  CHECK(reloaded.at("changed")[1000] == undisturbed.at("changed")[1000]);
  CHECK(reloaded.at("changed")[1001] != undisturbed.at("changed")[1001]);
}

TEST_CASE("A broken reload leaves the old graph running") {
  const auto reloaded = interrupted_by(
      [&](Session& session) {
        const Description leaky =
            Description::from_text(replaced(before, "nlms", "nlms, target: x"));
        CHECK_MENTIONS(refusal_of([&] { session.reload(leaky); }), "leaks");
      },
      2);
  CHECK(reloaded == record(before));
}

TEST_CASE("A filter that fails can be revived, and the run still fails") {
  const std::size_t threads = GENERATE(1, 3);
  const auto undisturbed = record(before);
  Session session(Description::from_text(replaced(before, "nlms", "nlms, step: 9")), {},
                  {.threads = threads, .block = 100, .carry_on = true});
  Session::Task wait = [&](Session& running) {
    if (running.frames_read() < 1000) return running.post(wait);
    running.reload(Description::from_text(before));
  };
  session.post(wait);
  CHECK_THROWS_AS(session.run(), Failure);
  const auto recorded = recordings(session);
  CHECK(identical(recorded.at("kept"), undisturbed.at("kept")));
  CHECK((is_missing(recorded.at("changed")[999]) && recorded.at("changed")[1000] == 0));
  CHECK(std::abs(recorded.at("changed")[2999]) < 10);
  CHECK(session.summary().errors.size() == 1);
}

TEST_CASE("A score starts afresh when a reload gives it another prediction") {
  const std::string scored = before + std::string("  m: {type: metrics, target: x, prediction: p}");
  Session session(Description::from_text(scored), {}, {.block = 100});
  Session::Task wait = [&](Session& running) {
    if (running.frames_read() < 1000) return running.post(wait);
    running.reload(Description::from_text(replaced(scored, "prediction: p", "prediction: q")));
  };
  session.post(wait);
  session.run();
  CHECK(session.summary().nodes.back().report.figures.at("scored") == 2000);
}

TEST_CASE("A stop delivers every frame that was read") {
  Session session(Description::from_text(replaced(before, ", frames: 3000", "")), {},
                  {.threads = 3, .block = 10});
  std::thread stopper([&] {
    while (session.frames_read() < 500) std::this_thread::yield();
    session.stop();
  });
  session.run();
  stopper.join();
  CHECK(recordings(session).at("changed").size() == session.frames_read());
}

TEST_CASE("The pacer keeps threads that pay, and loses little to threads that do not") {
  const double parallel_cost = GENERATE(0.55, 1.1, 30.0);
  Pacer pacer;
  double total = 0;
  constexpr int blocks = 500'000;
  for (int block = 0; block < blocks; ++block) {
    const double cost = pacer.parallel() ? parallel_cost : 1;
    total += cost;
    pacer.record(1000, Pacer::Seconds(cost * 1e-4));
  }
  CHECK(total / blocks < 1.03 * std::min(parallel_cost, 1.0));
}
