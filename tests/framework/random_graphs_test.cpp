// The engine against an evaluation that knows no blocks, buffers, threads or subgraphs.

#include <deque>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

double wave(std::size_t id, std::size_t n, std::size_t channel) {
  return std::sin(static_cast<double>((id + 1) * (n + 3) * (channel + 2)));
}

/// A source of any kind. Those that are not stored deliver in fits and starts.
class AnySource final : public Source {
  std::optional<std::size_t> read(std::span<double> samples) override {
    std::size_t count = samples.size() / channels;
    if (supply() != Supply::endless) count = std::min(count, frames - frame_);
    if (supply() >= Supply::piped) {
      if (++calls_ % 5 == 0) return std::nullopt;
      count = std::min(count, 1 + (calls_ * 7 % 23));
    }
    for (std::size_t i = 0; i < count * channels; ++i) {
      samples[i] = wave(id, frame_ + (i / channels), i % channels);
    }
    frame_ += count;
    return count;
  }
  [[nodiscard]] double own_rate() const override { return 0; }
  [[nodiscard]] Supply supply() const override { return kind.as<Supply>(); }

  Output out{this, "out", "", [this] { return *channels; }};
  Choice kind{this, "kind", "", {"endless", "stored", "piped", "live"}};
  Count id{this, "id", ""};
  Count frames{this, "frames", ""};
  Count channels{this, "channels", ""};
  std::size_t frame_ = 0;
  std::size_t calls_ = 0;
};

const Registration<AnySource> registration{"any_source", "Tests", ""};

/// Predicts the mean of the last two frames. Its `select` is right for one channel only.
constexpr const char* averager = R"(
per_channel: true
inputs: [in]
outputs: {out: mean, error: error}
nodes:
  past: {type: delay_line, in: in, taps: 2}
  newer: {type: select, in: past, channels: 1}
  older: {type: select, in: past, channels: 2}
  sum: {type: add, in: [newer, older]}
  mean: {type: gain, in: sum, factor: 0.5}
  error: {type: subtract, in: [in, mean]}
)";

struct Stream {
  std::string name;
  std::size_t width;
  std::size_t length;
  std::function<double(std::size_t n, std::size_t c)> rule;
  std::map<std::pair<std::size_t, std::size_t>, double> known{};

  double at(std::size_t n, std::size_t c, std::size_t ago = 0) {
    if (n < ago) return 0;
    const std::pair place(n - ago, c);
    if (!known.contains(place)) known[place] = rule(n - ago, c);
    return known[place];
  }
};

class RandomGraph {
 public:
  explicit RandomGraph(unsigned seed) : random_(seed) {
    for (std::size_t i = below(3); i < 5; ++i) add_source(streams_.empty());
    for (std::size_t i = below(10); i < 12; ++i) add_filter();
    for (std::size_t i = below(3); i < 3; ++i) add_sink(fmt::format("sink{}", i));
    std::ranges::shuffle(lines_, random_);
    for (const std::string& line : lines_) yaml += line;
  }

  std::string yaml = "nodes:\n";
  std::map<std::string, Signal> expected;

 private:
  static constexpr std::size_t endless = SIZE_MAX;

  std::size_t below(std::size_t bound) { return random_() % bound; }
  Stream& any() { return streams_[below(streams_.size())]; }
  Stream& any_of_width(std::size_t width) {
    Stream& stream = any();
    return stream.width == width ? stream : any_of_width(width);
  }

  /// Returns the name that it gives the node.
  std::string write(const std::string& node) {
    const std::string name = fmt::format("n{}", lines_.size());
    lines_.push_back(fmt::format("  {}: {{{}}}\n", name, node));
    return name;
  }

  void add_source(bool finite) {
    static constexpr std::array kinds{"stored", "piped", "live", "endless"};
    const std::size_t kind = below(finite ? 3 : 4);
    const std::size_t frames = below(6) == 0 ? below(3) : below(300);
    const std::size_t width = 1 + below(3);
    const std::size_t id = streams_.size();
    streams_.push_back(
        {write(fmt::format("type: any_source, kind: {}, id: {}, frames: {}, channels: {}",
                           kinds.at(kind), id, frames, width)),
         width, kind == 3 ? endless : frames,
         [id](std::size_t n, std::size_t c) { return wave(id, n, c); }});
  }

  void add_filter() {
    Stream& a = any();
    Stream& b = any_of_width(a.width);
    const std::size_t shorter = std::min(a.length, b.length);
    switch (below(7)) {
      case 0:
        return streams_.push_back({write("type: delay, samples: 3, in: " + a.name), a.width,
                                   a.length, [&a](auto n, auto c) { return a.at(n, c, 3); }});
      case 1:
        return streams_.push_back(
            {write(fmt::format("type: subtract, in: [{}, {}]", a.name, b.name)), a.width, shorter,
             [&a, &b](auto n, auto c) { return a.at(n, c) - b.at(n, c); }});
      case 2:
        return add_list(a, any());
      case 3:
        return add_lms(a);
      case 4:
        return add_loop(a, below(2) == 0);
      default:
        return add_averager(write("type: averager, in: " + a.name), a);
    }
  }

  void add_list(Stream& a, Stream& b) {
    streams_.push_back({write(fmt::format("type: gain, factor: 0.7, in: [{}, {}]", a.name, b.name)),
                        a.width + b.width, std::min(a.length, b.length), [&a, &b](auto n, auto c) {
                          return 0.7 * (c < a.width ? a.at(n, c) : b.at(n, c - a.width));
                        }});
  }

  void add_lms(Stream& a) {
    const std::string name =
        write("type: lms, order: 1, scaling: none, step: 0.001, in: " + a.name);
    Stream& weights = streams_.emplace_back(Stream{name + ".weights", a.width, a.length, nullptr});
    weights.rule = [&a, &weights](std::size_t n, std::size_t c) {
      const double before = weights.at(n, c, 1);
      return before + (0.001 * (a.at(n, c, 1) - (before * a.at(n, c, 2))) * a.at(n, c, 2));
    };
    streams_.push_back({name, a.width, a.length, [&a, &weights](auto n, auto c) {
                          return weights.at(n, c) * a.at(n, c, 1);
                        }});
  }

  void add_averager(const std::string& name, Stream& a) {
    Stream& mean = streams_.emplace_back(Stream{name, a.width, a.length, [&a](auto n, auto c) {
                                                  return (a.at(n, c, 1) + a.at(n, c, 2)) / 2;
                                                }});
    streams_.push_back({name + ".error", a.width, a.length,
                        [&a, &mean](auto n, auto c) { return a.at(n, c) - mean.at(n, c); }});
  }

  /// y = a - 0.3 times either the last y or the averager's prediction of y.
  void add_loop(Stream& a, bool averaged) {
    const std::string name =
        write(fmt::format("type: subtract, in: [{}, n{}]", a.name, lines_.size() + 2));
    Stream& y = streams_.emplace_back(Stream{name, a.width, a.length, nullptr});
    y.rule = [&a, &y, averaged](std::size_t n, std::size_t c) {
      return a.at(n, c) - (0.3 * (averaged ? (y.at(n, c, 1) + y.at(n, c, 2)) / 2 : y.at(n, c, 1)));
    };
    const std::string back =
        write(fmt::format("type: {}, in: {}", averaged ? "averager" : "delay", name));
    write("type: gain, factor: 0.3, in: " + back);
    if (averaged) add_averager(back, y);
  }

  void add_sink(const std::string& name) {
    Stream& a = streams_[streams_.size() - 1 - below(3)];
    Stream& b = a.length == endless ? streams_.front() : any();
    lines_.push_back(fmt::format("  {}: {{type: recorder, in: [{}, {}]}}\n", name, a.name, b.name));
    Signal& samples = expected[name];
    for (std::size_t n = 0; n < std::min(a.length, b.length); ++n) {
      for (Stream* stream : {&a, &b}) {
        for (std::size_t c = 0; c < stream->width; ++c) samples.push_back(stream->at(n, c));
      }
    }
  }

  std::mt19937 random_;
  std::deque<Stream> streams_;
  std::vector<std::string> lines_;
};

}  // namespace

TEST_CASE("Random graphs give what their equations do, for every block size and thread count") {
  const unsigned seed = GENERATE(range(0U, 100U));
  const RandomGraph graph(seed);
  CAPTURE(seed, graph.yaml);
  const auto run = [&](std::size_t threads, std::size_t block) {
    Session session(Description::from_text(graph.yaml),
                    {.subgraphs = {{"averager", Description::from_text(averager)}}},
                    {.threads = threads, .block = block});
    session.run();
    return recordings(session);
  };
  const auto reference = run(1, 1);
  for (const auto& [sink, samples] : graph.expected) {
    CHECK(largest_difference(reference.at(sink), samples) < 1e-12);
  }
  for (const std::size_t threads : {0U, 1U, 2U, 5U}) {
    for (const std::size_t block : {7U, 4096U}) {
      CAPTURE(threads, block);
      for (const auto& [sink, samples] : run(threads, block)) {
        CHECK(identical(samples, reference.at(sink)));
      }
    }
  }
}
