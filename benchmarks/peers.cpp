// peers NAME FILE.f64 [NEURONS ORDER]: prints the nanoseconds per sample that a peer takes on a
// signal.

#include <fmt/format.h>

#include <Eigen/Dense>
#include <chrono>
#include <complex>
#include <filesystem>
#include <fstream>
#include <map>
#include <span>
#include <vector>
// After <complex>, which it needs.
#include <liquid/liquid.h>

namespace {

using Signal = std::vector<double>;

struct Shape {
  Eigen::Index neurons = 2;
  Eigen::Index order = 4;
};

/// Each peer returns the sum of its predictions, so that none of the work can be left out.
template <auto create, auto push, auto execute, auto step, auto destroy, unsigned taps>
double liquid(const Signal& x, Shape /*shape*/) {
  auto* filter = create(nullptr, taps);
  double sum = 0;
  for (std::size_t n = 1; n < x.size(); ++n) {
    float y = 0;
    push(filter, static_cast<float>(x[n - 1]));
    execute(filter, &y);
    step(filter, static_cast<float>(x[n]), y);
    sum += y;
  }
  destroy(filter);
  return sum;
}

/// The paper's PRNN as its equations read, in run-time-sized Eigen, with no allocation per sample.
template <bool gauss_newton>
double eigen_prnn(const Signal& x, Shape shape) {
  using Eigen::MatrixXd;
  using Eigen::VectorXd;
  const Eigen::Index modules = 5;
  const Eigen::Index neurons = shape.neurons;
  const Eigen::Index order = shape.order;
  const Eigen::Index columns = order + 1 + neurons;
  const Eigen::Index size = neurons * columns;
  MatrixXd weights = 0.1 * MatrixXd::Random(neurons, columns);
  MatrixXd outputs = MatrixXd::Zero(neurons, modules);
  std::vector<MatrixXd> sensitivities(modules, MatrixXd::Zero(neurons, size));
  MatrixXd inverse = MatrixXd::Identity(size, size);
  MatrixXd incoming(neurons, size);
  VectorXd u(columns);
  VectorXd slopes(neurons);
  VectorXd gradient(size);
  VectorXd h(size);
  VectorXd direction(size);
  VectorXd scaled(size);
  const auto sample = [&](Eigen::Index n) { return 0.5 + (0.5 * x[static_cast<std::size_t>(n)]); };
  double sum = 0;
  for (Eigen::Index n = modules + order; n < std::ssize(x); ++n) {
    gradient.setZero();
    if (gauss_newton) inverse /= 0.9999;
    double emphasis = std::pow(0.9, modules - 1);
    for (Eigen::Index i = modules - 1; i >= 0; --i, emphasis /= 0.9) {
      MatrixXd& own = sensitivities[static_cast<std::size_t>(i)];
      for (Eigen::Index k = 0; k < order; ++k) u[k] = sample(n - i - 1 - k);
      u[order] = 1;
      u.tail(neurons) = outputs.col(i);
      incoming = own;
      if (i + 1 < modules) {
        u[order + 1] = outputs(0, i + 1);
        incoming.row(0) = sensitivities[static_cast<std::size_t>(i + 1)].row(0);
      }
      slopes.noalias() = weights * u;
      outputs.col(i) = (1 + (-slopes.array()).exp()).inverse();
      slopes = outputs.col(i).array() * (1 - outputs.col(i).array());
      own.noalias() = weights.rightCols(neurons) * incoming;
      for (Eigen::Index k = 0; k < neurons; ++k) {
        own.row(k).segment(k * columns, columns) += u.transpose();
      }
      own = slopes.asDiagonal() * own;
      h = own.row(0);
      gradient += emphasis * (sample(n - i) - outputs(0, i)) * h;
      if (!gauss_newton) continue;
      direction.noalias() = inverse * h;
      scaled = direction / ((1 / emphasis) + h.dot(direction));
      inverse.noalias() -= scaled * direction.transpose();
    }
    if (gauss_newton) {
      direction.noalias() = inverse * gradient;
    } else {
      direction = 0.14 * gradient;
    }
    weights += direction.reshaped(columns, neurons).transpose();
    sum += outputs(0, 0);
  }
  return sum;
}

double recurrence(const Signal& x, Shape /*shape*/) {
  double y = 0;
  double sum = 0;
  for (const double sample : x) sum += y = sample + (0.9 * y);
  return sum;
}

}  // namespace

int main(int count, char** words) try {
  const std::map<std::string, double (*)(const Signal&, Shape)> peers{
      {"nlms", liquid<eqlms_rrrf_create, eqlms_rrrf_push, eqlms_rrrf_execute, eqlms_rrrf_step,
                      eqlms_rrrf_destroy, 32>},
      {"rls", liquid<eqrls_rrrf_create, eqrls_rrrf_push, eqrls_rrrf_execute, eqrls_rrrf_step,
                     eqrls_rrrf_destroy, 16>},
      {"prnn_sg", eigen_prnn<false>},
      {"prnn_gauss_newton", eigen_prnn<true>},
      {"recurrence", recurrence}};
  if (count != 3 && count != 5) return 2;
  const Shape shape = count == 5 ? Shape{std::stol(words[3]), std::stol(words[4])} : Shape{};
  Signal x(std::filesystem::file_size(words[2]) / sizeof(double));
  std::ifstream(words[2], std::ios::binary)
      .read(reinterpret_cast<char*>(x.data()), std::ssize(std::as_bytes(std::span(x))));
  const auto start = std::chrono::steady_clock::now();
  const double sum = peers.at(words[1])(x, shape);
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  fmt::print("{} {}\n", time.count() / static_cast<double>(x.size()), sum);
  return 0;
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
