#include "framework/learn/adaptive.hpp"
#include "framework/learn/scaling.hpp"
#include "framework/learn/trainer_settings.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/cern/iir_model.hpp"

namespace foreflow {
namespace {

class IirCombiner final : public Adaptive {
 public:
  IirCombiner()
      : Adaptive("The features, as a rule from an expander.", Phase::first, {.target = &target}) {
    in.options.described = true;
  }

  void check() const override {
    if (feedback.counts().size() == 1 || feedback->size() == target.width()) return;
    refuse(feedback.where(),
           "'feedback' has {} entries but 'target' has width {}; give one number, or one for each "
           "output",
           feedback->size(), target.width());
  }

  void report(Report& report) override {
    Adaptive::report(report);
    trainer.warn_of_unused(report);
  }

 private:
  [[nodiscard]] Demand channel_demand() const override {
    const auto order = static_cast<double>(std::ranges::max(orders()));
    const double size = order + static_cast<double>(in.width());
    const Demand training = training_demand(trainer.rule(), size, 1);
    return {30 + size + training.nanoseconds, ((size + 8) * (order + 16)) + training.numbers};
  }

  [[nodiscard]] std::vector<std::size_t> orders() const {
    std::vector<std::size_t> orders = feedback.counts();
    orders.resize(target.width(), orders.front());
    return orders;
  }

  [[nodiscard]] std::size_t weight_count() const override {
    std::size_t count = 0;
    for (const std::size_t order : orders()) count += order + in.width();
    return count;
  }

  /// The defaults are empirical (docs/accuracy.md).
  dsp::Training training() override {
    const auto size = static_cast<double>(in.width());
    const double memory =
        is_audio(context.rate) ? std::max(100.0, 2 * size) : std::max(5000.0, 50 * size);
    return trainer.training({.sg_step = 0.1 / (size + 4),
                             .nsg_step = 0.2,
                             .nsg_regularization = 1,
                             .forgetting = 1 - (1 / memory),
                             .regularization = 1,
                             .max_variance = is_audio(context.rate) ? 0.5 : 1e3},
                            scaling.is_on());
  }

  dsp::Model make_model(dsp::Channels channels) override {
    dsp::CombinerShape shape{{}, orders(), scaling.memory()};
    for (const Input::Channel& feature : in.channels) {
      shape.normalised.push_back(feature.normalised);
    }
    return dsp::make_iir_combiner(channels, shape, training());
  }

  Input target{this,
               "target",
               "What to predict; each channel gets a combiner of its own.",
               {.phase = Phase::second}};
  Numbers feedback{this,
                   "feedback",
                   "How many past outputs are fed back: a number, or one for each output.",
                   {.preset = "1", .min = 0, .max = 1024}};
  Scaling scaling{this, Scaling::Model::nonlinear};
  TrainerSettings trainer{this, {"gauss_newton", "nsg", "sg"}};
};

const Registration<IirCombiner> registration{
    "iir_combiner", "Combiners",
    "The output layer of a CERN: a weighted sum of features and of its own past outputs, with its "
    "poles kept stable."};

}  // namespace
}  // namespace foreflow
