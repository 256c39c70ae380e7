// The two passes of one step of sequential minimal optimisation.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Arrays have `size` entries, a multiple of kSmoPadding; the spare ones are blocked both ways.
inline constexpr Index kSmoPadding = 8;

struct SmoArrays {
  Index size;
  double* gradient;
  // 0 where a coefficient can still rise (or fall), and infinity where it is at that bound.
  const double* rise_block;
  const double* fall_block;
  const double* diagonal;
};

struct SmoViolation {
  // The steepest coefficient that can rise, and by how much it is steeper than any that can fall.
  Index rising;
  double gap;
};

struct SmoKernels {
  // gradient -= step * (rising_row - falling_row), and the violation that is left.
  SmoViolation (*move)(const SmoArrays&, double step, const double* rising_row,
                       const double* falling_row);
  // The coefficient whose fall gains most against `rising`, to second order.
  Index (*partner)(const SmoArrays&, Index rising, const double* rising_row,
                   double least_curvature);
};

SWARMFIT_KERNEL_TABLE(SmoKernels, smo)

}  // namespace swarmfit::simd
