#pragma once

#include <Eigen/Core>

#include "framework/base/archive.hpp"
#include "framework/learn/trainable.hpp"

namespace foreflow::jobs {

/// The optimiser SOAP (Vyas et al., 2024) for one matrix of weights: Adam, in the eigenbases of the
/// gradient's covariance between rows and between columns. The features here are strongly
/// correlated, which slows plain Adam.
class Soap {
 public:
  explicit Soap(const Block& block);

  /// Takes the whole network's `gradient` and `weights`, and changes those of its own block.
  void step(std::span<const float> gradient, float rate, std::span<float> weights);
  void state(Archive& archive);

 private:
  using Matrix = Eigen::Matrix<float, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

  Block block_;
  std::size_t steps_ = 0;
  Matrix momentum_;  ///< in the eigenbases, as is the variance
  Matrix variance_;
  Matrix rows_;  ///< the two covariances
  Matrix columns_;
  Matrix row_basis_;
  Matrix column_basis_;
};

/// Floats, for an archive.
void transfer(Archive& archive, std::string_view name, std::span<float> numbers);

}  // namespace foreflow::jobs
