#if defined(FOREFLOW_LINEAR_LINEAR_MODEL_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef FOREFLOW_LINEAR_LINEAR_MODEL_INL_H
#undef FOREFLOW_LINEAR_LINEAR_MODEL_INL_H
#else
#define FOREFLOW_LINEAR_LINEAR_MODEL_INL_H
#endif

#include "nodes/linear/linear_filter-inl.h"
#include "nodes/linear/linear_predictor-inl.h"

HWY_BEFORE_NAMESPACE();
namespace foreflow::dsp::HWY_NAMESPACE {

template <class Real, class Learner>
std::unique_ptr<Model> make_transversal(const LinearShape& shape, const Training& training) {
  if (shape.targets == 0) {
    return make_model<Real, LinearPredictor<Real, Learner>>(shape.inputs, shape.inputs, shape,
                                                            training);
  }
  return make_model<Real, LinearFilter<Real, Learner>>(shape.inputs, shape.targets, shape,
                                                       training);
}

}  // namespace foreflow::dsp::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
