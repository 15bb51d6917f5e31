#pragma once

#include "framework/base/aligned.hpp"
#include "framework/runtime/plan.hpp"

namespace foreflow {

/// The storage behind every port. A stream that stays in its stage has one buffer, which is used
/// again once its last reader is done, so that it stays in cache. One that crosses to a later
/// stage has a buffer in each slot, and travels without being copied.
class Buffers {
 public:
  Buffers(const Graph& graph, const Plan& plan, std::size_t slots);

  /// Points the stage's crossing ports at the buffers of `slot`.
  void bind(std::size_t stage, std::size_t slot) {
    double* base = storage_.data() + (slot * slot_size_);
    for (const Port& port : crossing_[stage]) port.point_into(base);
  }

 private:
  struct Port {
    std::size_t offset;
    const double** reader;
    double** writer;

    void point_into(double* base) const {
      if (reader) *reader = base + offset;
      if (writer) *writer = base + offset;
    }
  };

  AlignedVector<double> storage_;
  std::size_t slot_size_ = 0;
  std::vector<std::vector<Port>> crossing_;
};

}  // namespace foreflow
