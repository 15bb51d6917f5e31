#pragma once

#include <memory>

#include "framework/learn/model.hpp"

namespace foreflow::dsp {

/// Several linear regressions, each learned by recursive least squares.
class Regressions {
 public:
  static constexpr std::size_t terms = 24;
  struct alignas(64) Terms : std::array<double, terms> {};

  static std::unique_ptr<Regressions> make(std::size_t count, const Training& training);
  Regressions() = default;
  Regressions(const Regressions&) = delete;
  Regressions& operator=(const Regressions&) = delete;
  virtual ~Regressions() = default;

  virtual double estimate(std::size_t which, const Terms& terms) = 0;
  /// `precision` is the inverse of the variance that such an error has.
  virtual void learn(std::size_t which, const Terms& terms, double error, double precision) = 0;
  virtual void restart() = 0;
  virtual void state(Archive& archive) = 0;
};

}  // namespace foreflow::dsp
