#pragma once

#include <span>

namespace foreflow::dsp {

/// Of each angle, with the same bits on every machine. `sines` may be the angles' own place, and
/// `cosines` may be null.
void sines_and_cosines(std::span<const double> angles, double* sines, double* cosines);

/// Of ratios of power; NaN for one that is not positive and finite. The last bits depend on the
/// processor.
void to_decibels(std::span<double> ratios);

}  // namespace foreflow::dsp
