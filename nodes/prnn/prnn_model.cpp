#include "nodes/prnn/prnn_model.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/prnn/prnn_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/channels-inl.h"
#include "framework/learn/stillness-inl.h"
#include "framework/threads/crew.hpp"
#include "nodes/prnn/pretraining-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

/// A network that learns as it predicts, on one thread or with its modules shared among a crew.
template <class Real, std::size_t N, std::size_t P>
class Prnn {
  using Sizes = ModuleSizes<Real, N, P>;

 public:
  Prnn(const PrnnShape& shape, const Training& training)
      : sizes_(shape),
        network_(shape),
        trainer_(sizes_.layout(), training, shape.weights),
        scaled_(shape.memory != 0),
        chained_(shape.upstream),
        lag_(shape.lag),
        waiting_(shape.lag + 1),
        own_modules_(shape.modules),
        most_feedback_(0.98 / network_.sigmoid().steepest()) {
    if (shape.pretrain_samples > 0) {
      pretraining_ = std::make_unique<Pretraining<Real, Sizes>>(shape);
    }
  }

  Trainer<Real, Sizes::fixed_size>& trainer() { return trainer_; }

  HWY_INLINE Real predict(const Frame<Real>& frame) {
    if (chained_) {
      const Real upstream = frame.side();
      upstream_ = select(known(upstream), upstream, upstream_);
    }
    network_.evaluate(network_.givens(trainer_.weights()), 0, own_modules_,
                      chained_ ? &upstream_ : nullptr, [this] {
                        if (rounds_left_ > 0) crew_->receive(0);
                      });
    frame.require_sane(network_.drive() <= (scaled_ ? 1e3 : 1e15));
    return network_.prediction();
  }

  HWY_INLINE Real learn(const Frame<Real>& frame) {
    Real truth = frame.in();
    if (lag_ > 0) {
      waiting_.push(truth);
      truth = waiting_[lag_];
    }
    const Real error = truth - network_.prediction();
    Real pace = select(known(truth), 1.0, 0.0);
    if (scaled_) pace = select(stillness_(truth), 0.0, pace);
    trainer_.learn(network_.take(truth, own_modules_), pace);
    if (pretraining_) {
      pretraining_->record(truth, upstream_, trainer_.weights(), trainer_.training());
    }
    if (scaled_) keep_contractive();
    if (rounds_left_ > 0) --rounds_left_;
    if (rounds_left_ > 0) begin_round();
    network_.finish(0, own_modules_);
    return error;
  }

  void use_threads(std::size_t count, bool insist) {
    crew_.reset();
    if (count > 1) {
      crew_ = std::make_unique<Crew>(count, insist, [this](std::size_t m) HWY_ATTR { work(m); });
    }
  }

  void open_block(std::size_t frames) {
    if (!crew_ || !crew_->begin_shift()) return;
    rounds_left_ = frames;
    own_modules_ = first_module(1);
    begin_round();
  }

  void close_block(std::size_t frames) {
    if (crew_) crew_->end_shift(frames);
    own_modules_ = network_.size();
  }

  [[nodiscard]] std::vector<double> influences() const { return network_.influences(); }

  void state(Archive& archive) {
    network_.state(archive);
    trainer_.state(archive);
    waiting_.state(archive, "waiting");
    stillness_.state(archive);
    transfer(archive, "upstream", upstream_);
    if (pretraining_) archive.part("pretraining", *pretraining_);
  }

 private:
  [[nodiscard]] std::size_t first_module(std::size_t member) const {
    return member * network_.size() / crew_->size();
  }

  void begin_round() {
    network_.post_givens(trainer_.weights());
    crew_->begin_round();
  }

  /// One frame of a crew member other than the caller, who also trains.
  HWY_FLATTEN void work(std::size_t member) {
    const std::size_t first = first_module(member);
    const std::size_t end = first_module(member + 1);
    network_.evaluate(network_.posted_givens(), first, end, nullptr,
                      [&] { crew_->receive(member); });
    network_.hand_over(first, end);
    crew_->hand_down(member);
    // By now the next frame's givens are posted, as a rule, and fetching them takes a while.
    network_.finish(first + 1, end);
    if (end - first > 1) network_.prefetch_givens();
    network_.finish(first, first + 1);
  }

  /// Bounds each neuron's feedback, so that neither the state nor the sensitivities can run away.
  HWY_INLINE void keep_contractive() {
    const std::size_t first = chained_ ? 1 : 0;
    for (std::size_t k = 0; k < sizes_.neurons; ++k) {
      Real* feedback = trainer_.weights() + (k * sizes_.pitch) + sizes_.first_feedback();
      Real sum = 0.0;
      for (std::size_t j = first; j < sizes_.neurons; ++j) sum = sum + abs(feedback[j]);
      if (HWY_LIKELY(all(sum <= most_feedback_))) continue;
      const Real factor = min(1.0, most_feedback_ / sum);
      for (std::size_t j = first; j < sizes_.neurons; ++j) feedback[j] = feedback[j] * factor;
    }
  }

  Sizes sizes_;
  Network<Real, Sizes> network_;
  Trainer<Real, Sizes::fixed_size> trainer_;
  std::unique_ptr<Pretraining<Real, Sizes>> pretraining_;
  bool scaled_;
  bool chained_;
  std::size_t lag_;
  History<Real> waiting_;
  Stillness<Real> stillness_;
  Real upstream_ = 0.0;
  std::size_t own_modules_;
  double most_feedback_;
  alignas(2 * cache_line) std::size_t rounds_left_ = 0;
  alignas(2 * cache_line) std::unique_ptr<Crew> crew_;  // last, so that its threads end first
};

template <class Real, std::size_t N, std::size_t P>
std::unique_ptr<Model> sized(const PrnnShape& shape, const Training& training) {
  return make_model<Real, Prnn<Real, N, P>>(shape.channels, shape.channels, shape, training);
}

template <class Real>
std::unique_ptr<Model> prnn_of(const PrnnShape& shape, const Training& training) {
  if constexpr (Pack::lanes > 1) {
    if (shape.neurons == 2 && shape.order == 4) return sized<Real, 2, 4>(shape, training);
  }
  if constexpr (Pack::lanes > 1 && is_mono<Real>) {
    if (shape.neurons == 2 && shape.order == 12) return sized<Real, 2, 12>(shape, training);
  }
  return sized<Real, 0, 0>(shape, training);
}

std::unique_ptr<Model> prnn(const PrnnShape& shape, const Training& training) {
  if constexpr (Pack::lanes > 1) {
    // A larger network fills the vectors by itself.
    const std::size_t most_weights = training.rule == Rule::gauss_newton ? 24 : 80;
    if (suits_lanes(shape.channels) && shape.neurons * shape.columns() <= most_weights) {
      return prnn_of<Pack>(shape, training);
    }
  }
  return prnn_of<double>(shape, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

HWY_EXPORT(prnn);

std::unique_ptr<Model> make_prnn(const PrnnShape& shape, const Training& training) {
  return HWY_DYNAMIC_DISPATCH(prnn)(shape, training);
}

}  // namespace foreflow::dsp
#endif
