#include "nodes/cern/poles.hpp"

#include <algorithm>
#include <cmath>

namespace foreflow::dsp {
namespace {

/// The Schur-Cohn test: steps down through the reflection coefficients. Destroys `a`.
bool is_stable(std::span<double> a) {
  for (std::size_t m = a.size(); m-- > 0;) {
    const double k = a[m];
    if (std::abs(k) > 0.9999) return false;  // with a margin, as the next step divides by 1 - k^2
    for (std::size_t i = 0; 2 * i < m; ++i) {
      const double low = a[i];
      const double high = a[m - 1 - i];
      a[i] = (low + (k * high)) / (1 - (k * k));
      a[m - 1 - i] = (high + (k * low)) / (1 - (k * k));
    }
  }
  return true;
}

}  // namespace

void stabilise(std::span<double> a, std::span<double> scratch) {
  // The first pull is gentle, and each is twice as hard as the last.
  double radius = 0.98;
  while (radius > 0) {
    std::ranges::copy(a, scratch.begin());
    if (is_stable(scratch)) return;
    double factor = 1;
    for (double& coefficient : a) coefficient *= factor *= radius;
    radius *= radius;
  }
}

}  // namespace foreflow::dsp
