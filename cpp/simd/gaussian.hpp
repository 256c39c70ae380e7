// Drawing from a normal distribution, and placing the draws in a box.
#pragma once

#include "simd/moves.hpp"

namespace swarmfit::simd {

struct GaussianKernels {
  // Standard normal numbers, which agree to rounding between SIMD levels.
  void (*fill_normal)(RandomState&, double* out, Index count);
  // out = mean + scale * step, clipped to the box. Returns the sum of (weight * what was cut)^2.
  double (*place)(const Box&, const double* mean, const double* scale, const double* step,
                  const double* weight, double* out);
  // out = x * y, element by element
  void (*multiply)(const double* x, const double* y, Index size, double* out);
};

SWARMFIT_KERNEL_TABLE(GaussianKernels, gaussian)

}  // namespace swarmfit::simd
