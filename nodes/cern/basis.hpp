#pragma once

#include <span>

#include "framework/base/aligned.hpp"

namespace foreflow::dsp {

/// A set of vectors, and functions of how an input relates to each.
class Basis {
 public:
  Basis() = default;
  /// `vectors` holds them one after another.
  Basis(std::span<const double> vectors, std::size_t dimensions);

  /// exp(-falloff |x - v|^2) for each v.
  void gaussians(std::span<const double> x, double falloff, double* out);
  /// amplitude * sin(x . v) for each v, and then the cosines.
  void waves(std::span<const double> x, double amplitude, double* out);

 private:
  std::size_t count_ = 0;
  AlignedVector<double> components_;  ///< a padded row for each dimension
  AlignedVector<double> results_;
};

}  // namespace foreflow::dsp
