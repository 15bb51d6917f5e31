#if defined(FOREFLOW_PRNN_PRETRAINING_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_PRNN_PRETRAINING_INL_H
#undef FOREFLOW_PRNN_PRETRAINING_INL_H
#else
#define FOREFLOW_PRNN_PRETRAINING_INL_H
#endif

#include "nodes/prnn/network-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

/// Records the first frames of a signal, and once they have gone by, trains on them in epochs,
/// as the paper does before it predicts.
template <class Real, std::size_t N, std::size_t Pitch>
class Pretraining {
 public:
  explicit Pretraining(const PrnnShape& shape)
      : epochs_(shape.pretrain_epochs),
        rate_(shape.pretrain_rate),
        samples_(shape.pretrain_samples),
        upstream_(shape.has_upstream ? shape.pretrain_samples : 0),
        blank_(shape),
        network_(shape),
        change_(blank_.modules->matrix.size()) {}

  HWY_NOINLINE void record(Real sample, Real upstream, Real* weights, double step, bool frozen) {
    if (recorded_ == samples_.size()) return;
    if (!upstream_.empty()) upstream_[recorded_] = upstream;
    samples_[recorded_++] = sample;
    if (recorded_ < samples_.size() || frozen) return;
    for (std::size_t epoch = 0; epoch < epochs_; ++epoch) {
      start_epoch();
      sum_gradients(weights);
      add_scaled(weights, rate_ * step, change_.data(), change_.size());
    }
  }

  void state(Archive& archive) {
    transfer(archive, "samples", samples_.data(), samples_.size());
    transfer(archive, "upstream", upstream_.data(), upstream_.size());
    archive.counter("recorded", recorded_, samples_.size() + 1);
  }

 private:
  [[gnu::cold]] HWY_NOINLINE void start_epoch() {
    network_ = blank_;
    std::ranges::fill(change_, Real(0.0));
  }

  FOREFLOW_APART void sum_gradients(const Real* weights) {
    for (std::size_t n = 0; n < samples_.size(); ++n) {
      if (!upstream_.empty()) network_.set_upstream(upstream_[n]);
      network_.predict(weights);
      for (const Term<Real>& term : network_.errors(samples_[n])) {
        add_scaled(change_.data(), term.weight * term.error, term.gradient, change_.size());
      }
      network_.finish(weights);
    }
  }

  std::size_t epochs_;
  double rate_;
  std::size_t recorded_ = 0;
  Array<Real> samples_;
  Array<Real> upstream_;
  Network<Real, N, Pitch> blank_;
  Network<Real, N, Pitch> network_;
  Array<Real> change_;
};

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
