#pragma once

#include "apps/jobs/trial.hpp"

namespace foreflow::jobs {

/// A parameter that a search may turn, by a position from 0 to 1.
class Knob {
 public:
  Knob(std::string name, double low, double high, bool whole);
  /// From "name=low:high". Whole bounds from 1 up mean whole values.
  static Knob parse(const std::string& text);

  [[nodiscard]] Assignment at(double position) const;

 private:
  enum class Scale : std::uint8_t { even, logarithmic, toward_one };
  [[nodiscard]] double warp(double value) const;
  [[nodiscard]] double unwarp(double warped) const;

  std::string name_;
  double low_;
  double high_;
  bool whole_;
  Scale scale_ = Scale::even;
};

/// The parameters that matter most in the predictor as it loads for `file`, each with a range
/// about its present value.
std::vector<Knob> usual_knobs(const Bench& bench, const std::string& file);

}  // namespace foreflow::jobs
