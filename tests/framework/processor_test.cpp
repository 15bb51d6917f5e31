#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

TEST_CASE("Floats give what the same numbers give as doubles, with no allocation") {
  const Signal x = speech(3000);
  const std::vector<float> in(x.begin(), x.end());
  std::vector<float> out(in.size());
  Processor single = processor("type: rls", 2);
  const std::size_t before = allocations();
  single.process(in, out);
  const std::size_t after = allocations();
  CHECK(after == before);
  Processor twice = processor("type: rls", 2);
  const Signal expected = run(twice, x);
  CHECK(out == std::vector<float>(expected.begin(), expected.end()));
}

TEST_CASE("A handle does what set does, with no allocation") {
  const auto [node, name] = GENERATE(table<std::string, std::string>({
      {"type: gain", "p.factor"},
      {"type: nlms, order: 2, weights: [0.5, 0.1]", "p.step"},
      {"type: rls", "forgetting"},
      {"type: prnn, trainer: nsg", "p.step"},
      {"type: prnn", "p.leakage"},
      {"type: cern", "p.combiner.forgetting"},
      {"type: speech_fast", "p.drift"},
  }));
  CAPTURE(node, name);
  const Signal x = speech(400);
  Processor handled = processor(node, 2);
  Processor set = processor(node, 2);
  Processor untouched = processor(node, 2);
  Processor::Handle handle = handled.handle(name);
  const std::size_t before = allocations();
  const bool taken = handle.set(0.75);
  const std::size_t after = allocations();
  CHECK((taken && after == before));
  set.set(name, 0.75);
  const Signal y = run(handled, x);
  CHECK(identical(y, run(set, x)));
  CHECK_FALSE(identical(y, run(untouched, x)));
}

TEST_CASE("A handle turns down what does not fit, and outlives its processor") {
  Processor::Handle forgetting;
  {
    Processor model = processor("type: rls");
    CHECK_MENTIONS(refusal_of([&] { std::ignore = model.handle("p.order"); }), "can change live");
    forgetting = model.handle("p.forgetting");
    for (const double value : {0.0, 1.5, missing}) CHECK_FALSE(forgetting.set(value));
    CHECK_FALSE(model.handle("freeze").set(0.5));
    CHECK(model.settings().empty());
    CHECK((forgetting.set(0.5) && model.handle("freeze").set(1)));
    CHECK(model.settings() ==
          std::map<std::string, std::string>{{"p.forgetting", "0.5"}, {"p.freeze", "true"}});
  }
  CHECK_FALSE(forgetting.set(0.5));
}

TEST_CASE("Settings and handles carry over to the library graph that a state brings") {
  const Description graph =
      Description().input("in").node("p", "cern", {{"in", "in"}}).output("out", "p");
  const Library older{
      {"cern",
       "inputs: [in]\noutputs: {out: combiner}\nnodes:\n  combiner: {type: rls, in: in}\n"}};
  Processor loader(graph);
  loader.set("freeze", true);
  Processor::Handle handle = loader.handle("p.forgetting");
  loader.restore(Processor(graph, {.library = older}).save());
  CHECK(handle.set(0.5));
  CHECK(loader.settings() == std::map<std::string, std::string>{{"p/combiner.forgetting", "0.5"},
                                                                {"p/combiner.freeze", "true"}});
}

TEST_CASE("A reset clears the meters too") {
  Processor model(Description::from_text(R"(
inputs: [microphone, reference]
outputs: {out: c}
nodes:
  c: {type: canceller, microphone: microphone, reference: reference, skip: 50}
)"));
  run(model, speech(500), speech(500, 6003));
  const std::string first = model.summary().json();
  run(model, noise(500), noise(500, 2));
  model.reset();
  run(model, speech(500), speech(500, 6003));
  CHECK(model.summary().json() == first);
}
