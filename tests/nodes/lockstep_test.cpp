#include <filesystem>
#include <thread>

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

std::ptrdiff_t threads_alive() {
  // A thread stays listed for a moment after it has been joined.
  std::this_thread::sleep_for(std::chrono::milliseconds(100));
  return std::ranges::distance(std::filesystem::directory_iterator("/proc/self/task"));
}

}  // namespace

TEST_CASE("A PRNN's modules give the same bits on any number of threads") {
  const std::string trainer = GENERATE("sg", "nsg", "gauss_newton");
  const std::string shape =
      GENERATE("modules: 5, order: 4", "modules: 8, neurons: 3, order: 6, scaling: none");
  const int channels = GENERATE(1, 5);
  CAPTURE(trainer, shape, channels);
  const Description graph = Description::from_text(fmt::format(R"(nodes:
  x: {{type: signal, shape: noise, amplitude: 0.2, frames: 300, channels: {}}}
  p: {{type: prnn, in: x, trainer: {}, {}}}
  out: {{type: recorder, in: [p, p.error, p.weights]}})",
                                                               channels, trainer, shape));
  Signal alone;
  for (const std::size_t threads : {1U, 2U, 3U, 8U}) {
    Session session(graph, {}, {.threads = threads, .block = 90 + threads});
    CHECK(std::ranges::max(session.plan().threads_of) >= std::min<std::size_t>(threads, 3));
    session.run();
    if (threads == 1) alone = recordings(session).at("out");
    CHECK(identical(recordings(session).at("out"), alone));
  }
}

TEST_CASE("A chain of modules is spread over the threads, and gives the same bits") {
  const std::string trainer = GENERATE("sg", "nsg", "gauss_newton");
  std::string yaml =
      "nodes:\n  x: {type: signal, shape: noise, frames: 1500}\n  out: {type: recorder, in: m0}\n";
  for (int lag = 0; lag < 8; ++lag) {
    yaml += fmt::format("  m{0}: {{type: prnn_module, in: x, lag: {0}, trainer: {1}{2}}}\n", lag,
                        trainer, lag < 7 ? fmt::format(", upstream: m{}", lag + 1) : "");
  }
  const Signal alone = record(yaml, {.threads = 1}).at("out");
  for (const std::size_t threads : {2U, 3U, 8U}) {
    Session session(Description::from_text(yaml), {}, {.threads = threads, .block = 32});
    CHECK(session.plan().stage_ends.size() == threads);
    session.run();
    CHECK(identical(recordings(session).at("out"), alone));
  }
}

TEST_CASE("A failure ends a run that would otherwise never end") {
  const std::size_t threads = GENERATE(1, 2, 3, 8);
  const std::string yaml = R"(nodes:
  x: {type: signal, shape: noise}
  a: {type: prnn, in: x, trainer: nsg}
  b: {type: prnn, in: a, trainer: sg, step: 1e9}
  out: {type: discard, in: b})";
  CHECK_THROWS_AS(record(yaml, {.threads = threads}), Failure);
}

TEST_CASE("A PRNN has one set of threads for all its channels, and keeps it through a reset") {
  const Processor model = processor("type: prnn", 16);
  Node& node = *model.graph().vertex("p").node;
  node.use_threads(2, true);  // A sanitizer starts a thread of its own with the first.
  const std::ptrdiff_t with_two = threads_alive();
  node.use_threads(4, true);
  CHECK(threads_alive() == with_two + 2);
  node.reset();
  CHECK(threads_alive() == with_two + 2);
}
