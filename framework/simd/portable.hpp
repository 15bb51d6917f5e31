#pragma once

#include "framework/simd/wide.hpp"

/// Functions that give the same bits on every machine, which those of the C library do not. They
/// are slow, and meant for constants; elementary-inl.h has the ones for streams.
namespace foreflow::dsp::portable {

/// a * b + c, rounded once, for a processor that has no such instruction.
[[gnu::const]] double fma(double a, double b, double c);

/// For |x| < 700.
double exp(double x);
/// For x >= 0. A result below 1e-304 is 0.
double pow(double x, double y);

// These are worked out to about 100 bits.
Wide log(Wide x);
Wide sqrt(Wide x);
double sin(double x);
double cos(double x);

}  // namespace foreflow::dsp::portable
