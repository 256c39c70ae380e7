// The trial point of differential evolution. Rows are laid out as in moves.hpp.
#pragma once

#include "simd/moves.hpp"

namespace swarmfit::simd {

// The mutant is x + pull (leader - x) + scale (plus - minus).
struct Breeding {
  const double* x;
  const double* leader;
  const double* plus;
  const double* minus;
  double pull;
  double scale;
  double crossover;  // The chance that a coordinate is the mutant's, and not x's.
  Index forced;      // This one always is.
};

struct DifferentialKernels {
  // A coordinate that would leave the box goes half way from x to the wall.
  void (*breed)(RandomState&, const Box&, const Breeding&, double* out);
};

SWARMFIT_KERNEL_TABLE(DifferentialKernels, differential)

}  // namespace swarmfit::simd
