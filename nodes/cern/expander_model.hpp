#pragma once

#include <memory>
#include <span>

#include "framework/base/aligned.hpp"
#include "framework/base/archive.hpp"

namespace foreflow::dsp {

/// Brings each channel of a frame to zero mean and a given deviation, by its own `Level`.
class Normaliser {
 public:
  Normaliser() = default;
  Normaliser(const Normaliser&) = delete;
  Normaliser& operator=(const Normaliser&) = delete;
  virtual ~Normaliser() = default;

  virtual void apply(std::span<const double> frames, double* scaled) = 0;
  virtual void state(Archive& archive) = 0;
};

std::unique_ptr<Normaliser> make_normaliser(std::size_t channels, double memory, double deviation);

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
