#include "apps/jobs/train/soap.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <bit>

namespace foreflow::jobs {
namespace {

constexpr float momentum_memory = 20;  // in steps
constexpr float variance_memory = 100;
constexpr std::size_t steps_between_bases = 20;
constexpr float weight_decay = 0.01F;

/// The share that a new value gets in an average over `steps` values, or over `memory`.
float share(std::size_t steps, float memory) {
  return 1 / std::min(static_cast<float>(steps), memory);
}

}  // namespace

Soap::Soap(const Block& block)
    : block_(block),
      momentum_(Matrix::Zero(static_cast<Eigen::Index>(block.rows),
                             static_cast<Eigen::Index>(block.columns))),
      variance_(momentum_),
      rows_(Matrix::Zero(momentum_.rows(), momentum_.rows())),
      columns_(Matrix::Zero(momentum_.cols(), momentum_.cols())),
      row_basis_(Matrix::Identity(momentum_.rows(), momentum_.rows())),
      column_basis_(Matrix::Identity(momentum_.cols(), momentum_.cols())) {}

void Soap::step(std::span<const float> gradient, float rate, std::span<float> weights) {
  const Matrix slope =
      Eigen::Map<const Matrix>(&gradient[block_.offset], momentum_.rows(), momentum_.cols());
  const float fresh = share(++steps_, variance_memory);
  // The covariances change slowly, and cost as much as the rest.
  if (steps_ < steps_between_bases || steps_ % 4 == 0) {
    const float sampled = std::min(1.0F, 4 * fresh);
    rows_ += sampled * ((slope * slope.transpose()).eval() - rows_);
    columns_ += sampled * ((slope.transpose() * slope).eval() - columns_);
  }
  if (std::has_single_bit(steps_) || steps_ % steps_between_bases == 0) {
    const Matrix rows = Eigen::SelfAdjointEigenSolver<Matrix>(rows_).eigenvectors();
    const Matrix columns = Eigen::SelfAdjointEigenSolver<Matrix>(columns_).eigenvectors();
    // Each new direction takes its variance from the old ones that it is made of.
    const Matrix row_shares = (rows.transpose() * row_basis_).cwiseAbs2();
    const Matrix column_shares = (column_basis_.transpose() * columns).cwiseAbs2();
    variance_ = row_shares * variance_ * column_shares;
    const Matrix plain = row_basis_ * momentum_ * column_basis_.transpose();
    momentum_ = rows.transpose() * plain * columns;
    row_basis_ = rows;
    column_basis_ = columns;
  }
  const Matrix turned = row_basis_.transpose() * slope * column_basis_;
  momentum_ += share(steps_, momentum_memory) * (turned - momentum_);
  variance_ += fresh * (turned.cwiseAbs2() - variance_);
  const float floor = (1e-4F * std::sqrt(variance_.mean())) + 1e-20F;  // above the rounding errors
  const Matrix direction = momentum_.array() / (variance_.array().sqrt() + floor);
  Eigen::Map<Matrix> own(&weights[block_.offset], momentum_.rows(), momentum_.cols());
  const Matrix change = row_basis_ * direction * column_basis_.transpose();
  own -= rate * (change + (weight_decay * own));
}

void Soap::state(Archive& archive) {
  archive.counter("steps", steps_, std::size_t{1} << 53);
  for (const auto& [name, matrix] : {std::pair("momentum", &momentum_),
                                     {"variance", &variance_},
                                     {"rows", &rows_},
                                     {"columns", &columns_},
                                     {"row_basis", &row_basis_},
                                     {"column_basis", &column_basis_}}) {
    transfer(archive, name, {matrix->data(), static_cast<std::size_t>(matrix->size())});
  }
}

void transfer(Archive& archive, std::string_view name, std::span<float> numbers) {
  std::vector<double> wide(numbers.begin(), numbers.end());
  archive(name, wide);
  std::ranges::transform(wide, numbers.begin(),
                         [](double number) { return static_cast<float>(number); });
}

}  // namespace foreflow::jobs
