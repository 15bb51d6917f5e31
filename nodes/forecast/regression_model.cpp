#include "nodes/forecast/regression.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "nodes/forecast/regression_model.cpp"
#include <hwy/foreach_target.h>

#include "framework/learn/trainer-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {
namespace {

class Trainers final : public Regressions {
 public:
  Trainers(std::size_t count, const Training& training)
      : fresh_(Layout<double, terms>(terms), training), trainers_(count, fresh_) {}

  double estimate(std::size_t which, const Terms& values) override {
    return dot(trainers_[which].weights(), values.data(), fresh_.layout());
  }

  void learn(std::size_t which, const Terms& values, double error, double precision) override {
    const Term<double> term{values.data(), error, precision};
    trainers_[which].learn({&term, 1}, 1.0);
  }

  void restart() override { std::ranges::fill(trainers_, fresh_); }
  void state(Archive& archive) override { archive.parts("regression", trainers_); }

 private:
  Trainer<double, terms> fresh_;
  std::vector<Trainer<double, terms>> trainers_;
};

std::unique_ptr<Regressions> regressions(std::size_t count, const Training& training) {
  return std::make_unique<Trainers>(count, training);
}

}  // namespace
}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace foreflow::dsp {

std::unique_ptr<Regressions> Regressions::make(std::size_t count, const Training& training) {
  return FOREFLOW_DISPATCH(regressions)(count, training);
}

}  // namespace foreflow::dsp
#endif
