#include <Eigen/Core>
#include <numeric>

#include "framework/runtime/snapshot.hpp"
#include "nodes/cern/poles.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/harness.hpp"

using namespace foreflow;
using namespace foreflow::test;

namespace {

Signal weights_of(const Processor& model) {
  return Snapshot::of(model.graph()).nodes.at("p").fields.at("0/weights");
}

Processor frozen_at(const std::string& node, std::size_t channels, const Signal& weights) {
  Processor model = processor(node + ", freeze: true", channels);
  Snapshot state = Snapshot::of(model.graph());
  state.nodes.at("p").fields.at("0/weights") = weights;
  state.apply_to(model.graph());
  return model;
}

/// With a step of 1, `sg` changes the weights by the error times the gradient of the prediction.
void check_gradient(const std::string& node, std::size_t channels) {
  CAPTURE(node);
  constexpr std::size_t frames = 40;
  const Signal in = noise(frames * channels);
  const Signal target = !node.contains("target") ? in : noise(frames, 2);
  const std::string trained = node + ", scaling: none, trainer: sg, step: 1";
  Signal weights = noise(weights_of(processor(trained, channels)).size(), 3);
  for (double& weight : weights) weight *= 0.2;

  Processor model = frozen_at(trained, channels, weights);
  const auto last = static_cast<std::ptrdiff_t>(channels);
  run(model, {in.begin(), in.end() - last}, {target.begin(), target.end() - 1});
  model.set("freeze", false);
  const double error =
      target.back() - run(model, {in.end() - last, in.end()}, {target.back()}).front();
  const Signal after = weights_of(model);

  for (std::size_t i = 0; i < weights.size(); ++i) {
    const auto prediction = [&](double nudge) {
      Signal nudged = weights;
      nudged[i] += nudge;
      Processor probe = frozen_at(trained, channels, nudged);
      return run(probe, in, target).back();
    };
    CHECK(std::abs(((after[i] - weights[i]) / error) -
                   ((prediction(1e-5) - prediction(-1e-5)) / 2e-5)) < 1e-7);
  }
}

}  // namespace

TEST_CASE("Gradients agree with finite differences") {
  check_gradient(
      "type: prnn, modules: 4, neurons: 2, order: 4, emphasis: 0, activation: logistic, slope: 2",
      1);
  check_gradient("type: prnn, modules: 3, neurons: 7, order: 3, emphasis: 0", 1);
  check_gradient("type: prnn_module, neurons: 3, order: 9", 1);
  check_gradient("type: iir_combiner, target: target, feedback: 2", 5);
}

TEST_CASE("RLS agrees with batch least squares") {
  const Eigen::Index order = GENERATE(1, 5, 13, 16, 27, 50);
  constexpr double forgetting = 0.99;
  constexpr double regularization = 0.3;
  const Signal x = noise(300);
  Eigen::MatrixXd normal = regularization * Eigen::MatrixXd::Identity(order, order);
  Eigen::VectorXd right = Eigen::VectorXd::Zero(order);
  Eigen::VectorXd past = right;
  for (const double sample : x) {
    normal = (forgetting * normal) + past.lazyProduct(past.transpose());
    right = (forgetting * right) + (sample * past);
    past.tail(order - 1) = past.head(order - 1).eval();
    past[0] = sample;
  }
  for_each_instruction_set([&] {
    Processor rls = processor(
        fmt::format("type: rls, order: {}, scaling: none, forgetting: {}, regularization: {}",
                    order, forgetting, regularization));
    run(rls, x);
    const Signal weights = weights_of(rls);
    // The weights solve the normal equations.
    CHECK((normal.lazyProduct(Eigen::Map<const Eigen::VectorXd>(weights.data(), order)) - right)
              .norm() < 1e-9);
  });
}

TEST_CASE("Stabilised feedback has a bounded response, and stable feedback is left alone") {
  for (unsigned seed = 0; seed < 60; ++seed) {
    Signal a = noise(1 + (seed % 6), seed);
    Signal scratch(a.size());
    dsp::stabilise(a, scratch);
    Signal y = noise(a.size(), 99);
    for (int n = 0; n < 3000; ++n) {
      const double next = std::inner_product(a.begin(), a.end(), y.begin(), 0.0);
      std::ranges::rotate(y, y.end() - 1);
      y[0] = next;
    }
    CHECK(std::abs(y[0]) < 100);
  }
  Signal resonant{1.8, -0.95};
  Signal scratch(2);
  dsp::stabilise(resonant, scratch);
  CHECK(resonant == Signal{1.8, -0.95});
}
