#include "framework/runtime/snapshot.hpp"

#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

TEST_CASE("State that is cut short or has any byte changed is refused") {
  Processor model = processor("type: nlms, order: 2");
  run(model, speech(100));
  const std::string state = model.save();
  for (std::size_t i = 0; i < state.size(); ++i) {
    std::string damaged = state;
    damaged[i] = static_cast<char>(~damaged[i]);
    CHECK_THROWS_AS(model.restore(damaged), Refusal);
    CHECK_THROWS_AS(model.restore(state.substr(0, i)), Refusal);
  }
  CHECK(model.save() == state);
}

TEST_CASE("State that does not fit is refused with the reason") {
  const std::string state = processor("type: nlms, order: 8").save();
  const auto misfit = [&](const char* node, std::size_t channels = 1) {
    return refusal_of([&] { processor(node, channels).restore(state); });
  };
  CHECK_MENTIONS(misfit("type: nlms, order: 9"),
                 "order of 'p' is '9' in the graph but '8' in the state");
  CHECK_MENTIONS(misfit("type: rls, order: 8"), "type of 'p'");
  CHECK_MENTIONS(misfit("type: nlms, order: 8", 2), "width of in");
  CHECK_MENTIONS(misfit("type: cern"), "nothing for the node");
  CHECK(misfit("type: nlms, order: 8, step: 0.01").empty());
}

TEST_CASE("State brings along the library graph that it was saved with") {
  const Description graph =
      Description().input("in").node("p", "cern", {{"in", "in"}}).output("out", "p");
  const Library older{
      {"cern", "inputs: [in]\noutputs: {out: only}\nnodes:\n  only: {type: rls, in: in}\n"}};
  Processor saver(graph, {.library = older});
  run(saver, speech(100));
  Processor loader(graph);
  loader.restore(saver.save());
  CHECK(identical(run(loader, speech(50)), run(saver, speech(50))));
}
