#include "nodes/prnn/prnn_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/prnn/prnn_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/kernel-inl.h"
#include "nodes/prnn/pretraining-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// A network that learns as it predicts.
template <class Real, std::size_t N, std::size_t Pitch>
class Prnn {
  // A second copy of the network is slow to compile, so only rows of one vector get theirs.
  using Pretrainer =
      std::conditional_t<Pitch <= octet, Pretraining<Real, N, Pitch>, Pretraining<Real, 0, 0>>;

 public:
  Prnn(const PrnnShape& shape, const Training& training)
      : network_(shape),
        trainer_(network_.modules->matrix, training, shape.weights),
        scaled_(shape.scaled()),
        has_upstream_(shape.has_upstream),
        order_(shape.order),
        lag_(shape.lag),
        waiting_(shape.lag + 1),
        most_feedback_(most_loop_gain / network_.modules->phi.steepest()) {
    if (shape.pretrain_samples > 0) pretraining_ = std::make_unique<Pretrainer>(shape);
  }

  HWY_INLINE Real predict(Frame<Real>& frame) {
    if (has_upstream_) {
      const Real upstream = frame.upstream();
      upstream_ = select(known(upstream), upstream, upstream_);
      network_.set_upstream(upstream_);
    }
    const Real prediction = network_.predict(trainer_.weights());
    // The output is bounded, so divergence shows as a neuron that is driven far into saturation.
    frame.require_sane(network_.modules->at(0).drive() <= (scaled_ ? 1e3 : 1e15));
    return prediction;
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    Real truth = frame.target();
    if (lag_ > 0) {
      waiting_.push(truth);
      truth = waiting_[lag_];
    }
    const Real error = truth - network_.prediction();
    Real excitation = select(known(truth), 1.0, 0.0);
    if (scaled_) excitation = select(silence_(truth), 0.0, excitation);
    const auto terms = network_.errors(truth);
    if (!frame.frozen()) trainer_.learn(terms, excitation);
    if (pretraining_) {
      pretraining_->record(truth, upstream_, trainer_.weights(), trainer_.training().step,
                           frame.frozen());
    }
    if (scaled_ && !frame.frozen()) keep_contractive();
    network_.finish(trainer_.weights());
    return error;
  }

  auto& trainer() { return trainer_; }
  auto& lockstep() { return network_.modules; }

  /// Adds (15): the derivative of the last prediction by each module's output.
  void describe(std::map<std::string, std::vector<double>>& traces) const {
    std::vector<double>& influences = traces["influence"] = {1};
    for (std::size_t i = 0; i + 1 < network_.modules->size(); ++i) {
      Real factor = network_.modules->at(i).influence();
      influences.push_back(influences.back() * lane_of(factor, 0));
    }
  }

  void state(Archive& archive) {
    network_.state(archive);
    trainer_.state(archive);
    waiting_.state(archive, "waiting");
    silence_.state(archive);
    transfer(archive, "upstream", upstream_);
    if (pretraining_) archive.part("pretraining", *pretraining_);
  }

 private:
  static constexpr double most_loop_gain = 0.98;  // any below 1 makes the feedback a contraction

  /// Bounds each neuron's feedback, so that neither the state nor the sensitivities can run away.
  HWY_INLINE void keep_contractive() {
    const auto matrix = trainer_.layout();
    const std::size_t first = has_upstream_ ? 1 : 0;
    for (std::size_t k = 0; k < matrix.rows; ++k) {
      Real* feedback = trainer_.weights() + (k * matrix.pitch) + order_ + 1;
      Real sum = 0.0;
      for (std::size_t j = first; j < matrix.rows; ++j) sum = sum + abs(feedback[j]);
      if (HWY_LIKELY(all(sum <= most_feedback_))) continue;
      const Real factor = min(1.0, most_feedback_ / sum);
      for (std::size_t j = first; j < matrix.rows; ++j) feedback[j] = feedback[j] * factor;
    }
  }

  Network<Real, N, Pitch> network_;
  Trainer<Real, Pitch, N> trainer_;
  std::unique_ptr<Pretrainer> pretraining_;
  bool scaled_;
  bool has_upstream_;
  std::size_t order_;
  std::size_t lag_;
  History<Real> waiting_;
  SilenceDetector<Real> silence_;
  Real upstream_ = 0.0;
  double most_feedback_;
};

template <class Real, std::size_t N, std::size_t... Pitches>
Model with_neurons(Channels channels, const PrnnShape& shape, const Training& training) {
  return with_size<Real, Pitches...>(
      padded<Real>(shape.columns()), [&]<class Lane, std::size_t Pitch>(Variant<Lane, Pitch>) {
        return make_model<Lane, Prnn<Lane, Pitch == 0 ? 0 : N, Pitch>>(channels, shape, training);
      });
}

/// In a small network, loops would cost more than arithmetic, so its sizes are constants. Rows in
/// lanes have no padding, which would make too many; there, it is the paper's and the default one.
Model prnn(Channels channels, const PrnnShape& shape, const Training& training) {
  if (in_lanes(channels)) {
    return shape.neurons == 2 ? with_neurons<Pack, 2, 7, 15>(channels, shape, training)
                              : with_neurons<Pack, 0>(channels, shape, training);
  }
  static constexpr std::array makers{with_neurons<double, 0>, with_neurons<double, 1, 8, 16, 24>,
                                     with_neurons<double, 2, 8, 16, 24>,
                                     with_neurons<double, 3, 8, 16, 24>,
                                     with_neurons<double, 4, 8, 16, 24>};
  return makers[shape.neurons < makers.size() ? shape.neurons : 0](channels, shape, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

Model make_prnn(Channels channels, const PrnnShape& shape, const Training& training) {
  return FOREFLOW_DISPATCH(prnn)(channels, shape, training);
}

}  // namespace foreflow::dsp
#endif
