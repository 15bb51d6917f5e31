#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

/// A graph with fan-out, loops and sources of unequal length, and how long each sink's stream must
/// be.
class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    for (std::size_t i = below(3); i < 3; ++i) {
      const std::size_t frames = below(4) == 0 ? below(3) : below(400);
      add(fmt::format("type: signal, shape: noise, seed: {}, frames: {}", i, frames), frames);
    }
    for (std::size_t i = below(10); i < 12; ++i) add_filter();
    for (std::size_t i = below(3); i < 3; ++i) {
      const std::size_t a = lengths_.size() - 1 - below(3);
      const std::size_t b = below(lengths_.size());
      yaml += fmt::format("  sink{}: {{type: recorder, in: [n{}, n{}]}}\n", i, a, b);
      expected[fmt::format("sink{}", i)] = 2 * std::min(lengths_[a], lengths_[b]);
    }
  }

  std::string yaml = "nodes:\n";
  std::map<std::string, std::size_t> expected;

 private:
  std::size_t below(std::size_t bound) { return random_() % bound; }

  void add(const std::string& node, std::size_t length) {
    yaml += fmt::format("  n{}: {{{}}}\n", lengths_.size(), node);
    lengths_.push_back(length);
  }

  void add_filter() {
    static constexpr std::array plain{"gain, factor: 0.7", "delay, samples: 3",  "nlms",
                                      "rls, order: 3",     "prnn, trainer: nsg", "clip"};
    const std::size_t next = lengths_.size();
    const std::size_t a = below(next);
    const std::size_t b = below(next);
    const std::size_t kind = below(plain.size() + 4);
    if (kind < plain.size()) {
      return add(fmt::format("in: n{}, type: {}", a, plain.at(kind)), lengths_[a]);
    }
    const std::size_t shorter = std::min(lengths_[a], lengths_[b]);
    if (kind % 2 == 0) return add(fmt::format("type: subtract, in: [n{}, n{}]", a, b), shorter);
    add(fmt::format("type: add, in: [n{}, n{}, n{}]", a, b, next + 2), shorter);
    add(fmt::format("type: {}, in: n{}", below(2) == 0 ? "delay" : "lms", next), shorter);
    add(fmt::format("type: gain, factor: 0.3, in: n{}", next + 1), shorter);
  }

  std::mt19937 random_;
  std::vector<std::size_t> lengths_;
};

}  // namespace

TEST_CASE("Random graphs end, with the same output for every block size and thread count") {
  const unsigned seed = GENERATE(range(0U, 60U));
  const RandomGraph graph(seed);
  CAPTURE(graph.yaml);
  const auto reference = record(graph.yaml, {.threads = 1, .block = 1});
  for (const auto& [sink, size] : graph.expected) CHECK(reference.at(sink).size() == size);
  for (const std::size_t threads : {0U, 1U, 2U, 5U}) {
    for (const std::size_t block : {7U, 100U, 4096U}) {
      CAPTURE(threads, block);
      for (const auto& [sink, samples] : record(graph.yaml, {.threads = threads, .block = block})) {
        CHECK(identical(samples, reference.at(sink)));
      }
    }
  }
}
