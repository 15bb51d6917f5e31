#pragma once

#include <span>

namespace foreflow::dsp {

/// Draws the poles of y(n) = a[0] y(n-1) + a[1] y(n-2) + ... toward the origin until all are inside
/// the unit circle. Leaves a stable filter as it is. `scratch` must be as long as `a`.
void stabilise(std::span<double> a, std::span<double> scratch);

}  // namespace foreflow::dsp
