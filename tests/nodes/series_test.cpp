// What the graphs that look at a series promise.

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

struct Job {
  const char* node;
  const char* outputs;
};

constexpr std::array jobs{
    Job{"type: forecaster, ahead: 30", "[p, p.lower, p.upper]"},
    Job{"type: forecaster, ahead: 3, period: [4, 12]", "[p, p.lower, p.upper]"},
    Job{"type: detector", "[p, p.score, p.prediction, p.cause, p.length]"},
    Job{"type: seasonal_naive, ahead: 9", "[p, p.upper]"},
};

/// A cycle of 12 that turns negative late, with a late start, a gap, a spike and a jump.
Signal series() {
  const Signal shape = speech(12);
  Signal values = speech(400, 20000);
  for (std::size_t n = 0; n < values.size(); ++n)
    values[n] = 1 + (values[n] / 8) + shape[n % 12] - (n > 330 ? 50 : 0);
  values[0] = values[1] = missing;
  std::fill_n(&values[150], 20, missing);
  values[250] = 1e6;
  return values;
}

}  // namespace

TEST_CASE("A series may be cut, with its state saved and restored, and nothing changes") {
  const Job job = GENERATE(from_range(jobs));
  CAPTURE(job.node);
  const Signal x = series();
  Processor whole = processor(job.node, 1, job.outputs);
  const Signal expected = run(whole, x);
  std::string state = processor(job.node, 1, job.outputs).save();
  Signal pieces;
  for (const auto& [begin, end] :
       {std::pair(0, 1), {1, 40}, {40, 160}, {160, 251}, {251, 340}, {340, 400}}) {
    Processor restored = processor(job.node, 1, job.outputs);
    restored.restore(state);
    const Signal piece = run(restored, {x.begin() + begin, x.begin() + end});
    pieces.append_range(piece);
    state = restored.save();
  }
  CHECK(identical(pieces, expected));
  whole.reset();
  CHECK(identical(run(whole, x), expected));
}

TEST_CASE("A series' results are the same on every instruction set, and take no allocation") {
  const Job job = GENERATE(from_range(jobs));
  CAPTURE(job.node);
  const Signal x = series();
  Processor first = processor(job.node, 1, job.outputs);
  Signal expected(x.size() * first.outputs().front().width);
  const std::size_t before = allocations();
  first.process(x, expected);
  const std::size_t after = allocations();
  CHECK(after == before);
  for_each_instruction_set([&] {
    Processor other = processor(job.node, 1, job.outputs);
    CHECK(identical(run(other, x), expected));
  });
}

TEST_CASE("No result for a frame depends on a later one") {
  const Job job = GENERATE(from_range(jobs));
  CAPTURE(job.node);
  Signal changed = series();
  std::fill(changed.begin() + 200, changed.end(), 0.9);
  Processor first = processor(job.node, 1, job.outputs);
  Processor second = processor(job.node, 1, job.outputs);
  Signal before = run(first, series());
  Signal after = run(second, changed);
  CHECK_FALSE(identical(before, after));
  before.resize(before.size() / 2);
  after.resize(before.size());
  CHECK(identical(before, after));
}
