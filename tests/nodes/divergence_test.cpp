#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

std::string failure_of(Processor& model, const Signal& in) {
  try {
    run(model, in);
  } catch (const Failure& failure) {
    return failure.what();
  }
  return "";
}

std::size_t frame_of(const std::string& failure) {
  return std::stoul(failure.substr(failure.find("frame ") + 6));
}

}  // namespace

TEST_CASE("With no regularization, zeros at the start and silences do no harm") {
  const std::string node =
      GENERATE("type: nlms", "type: gngd", "type: apa", "type: nlms, target: target",
               "type: prnn, trainer: nsg", "type: prnn_module",
               "type: iir_combiner, trainer: nsg, target: target");
  const std::string scaling = GENERATE("auto", "none");
  CAPTURE(node, scaling);
  const Signal word = speech(1500);
  Signal x;
  for (const std::size_t silence : {3, 100, 60'000}) {
    x.resize(x.size() + silence);
    x.append_range(word);
  }
  Processor model = processor(node + ", regularization: 0, scaling: " + scaling);
  const Signal y = run(model, x, x);
  double error = 0;
  double power = 0;
  for (std::size_t n = x.size() - 1000; n < x.size(); ++n) {
    error += (x[n] - y[n]) * (x[n] - y[n]);
    power += x[n] * x[n];
  }
  CHECK(error < power / 2);
}

TEST_CASE("The advice on divergence names only what the node's trainer has") {
  const auto [node, advice] = GENERATE(table<std::string, std::string>(
      {{"type: lms, step: 1e3", "lower its 'step'"},
       {"type: prnn, trainer: sg, step: 1e9", "lower its 'step'"},
       {"type: nlms, step: 1e3", "lower its 'step', or raise its 'regularization'"},
       {"type: rls, order: 1, weights: [1e70]",
        "lower its 'max_variance', or raise its 'forgetting'"},
       {"type: rls, order: 1, weights: [1e70], forgetting: 1", "lower its 'max_variance'"}}));
  Processor model = processor(node);
  const std::string failure = failure_of(model, speech(1000));
  CAPTURE(failure);
  CHECK(failure.ends_with("diverged; " + advice));
}

TEST_CASE("A setting that the trainer ignores draws a warning") {
  const auto [trainer, setting] =
      GENERATE(table<std::string, std::string>({{"sg", "regularization"},
                                                {"nsg", "max_variance"},
                                                {"nsg", "forgetting"},
                                                {"gauss_newton", "step"}}));
  const Processor model =
      processor(fmt::format("type: prnn, trainer: {}, {}: 0.5", trainer, setting));
  Report report;
  model.graph().vertex("p").node->report(report);
  CHECK(report.warnings ==
        std::vector{fmt::format("'{}' has no effect with 'trainer: {}'", setting, trainer)});
}

TEST_CASE("The channel that diverges first ends the run, and earlier frames are whole") {
  const std::string node = "type: lms, scaling: none, order: 200, step: 1";
  const Signal x = noise(300);
  Signal three;
  for (const double sample : x) three.insert(three.end(), {0.3 * sample, sample, 0.01 * sample});
  Processor loud = processor(node);
  const std::size_t frame = frame_of(failure_of(loud, x));
  Processor model = processor(node, 3);
  CHECK(frame_of(failure_of(model, three)) == frame);

  const double* written = model.graph().vertex("p").node->declared.outputs.front()->data;
  const Signal found(written, written + (3 * frame));
  CHECK_FALSE(model.save().empty());
  model.reset();
  three.resize(3 * frame);
  CHECK(identical(run(model, three), found));
}

TEST_CASE("A PRNN in lockstep diverges at the same frame, and runs again after a reset") {
  const Signal x = noise(600);
  Processor alone = processor("type: prnn, trainer: sg, step: 1e6", 2);
  Processor shared = processor("type: prnn, trainer: sg, step: 1e6", 2);
  shared.graph().vertex("p").node->use_threads(3, true);
  const std::string failure = failure_of(alone, x);
  CHECK_MENTIONS(failure, "diverged");
  CHECK(failure_of(shared, x) == failure);
  CHECK_FALSE(shared.save().empty());
  for (Processor* model : {&alone, &shared}) {
    model->reset();
    model->set("p.step", 0.1);
  }
  CHECK(identical(run(shared, x), run(alone, x)));
}
