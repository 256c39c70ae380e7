// The equations that move the members of a swarm. Each draws its own random numbers and clips the
// result to the box. Rows are aligned, and padded to the box's width.
#pragma once

#include "simd/random.hpp"

namespace swarmfit::simd {

struct Box {
  const double* lo;
  const double* hi;
  Index width;  // A multiple of kRandomBlock; lo = hi = 0 in the padding.
};

struct ParticleWeights {
  double inertia;
  double cognitive;
  double social;
  Box speeds;
  double brake_gap = 1;  // As a share of each coordinate's range.
};

struct MoveKernels {
  // out = a uniform point
  void (*scatter)(RandomState&, const Box&, double* out);
  // For each row: v = w v + c1 r1 (own - x) + c2 r2 (guide - x); x += v
  // A coordinate that would cross a wall stops on it. In odd rows it stops half way there, if the
  // wall is further than brake_gap.
  void (*fly)(RandomState&, const Box&, const ParticleWeights&, MatrixView x, MatrixView v,
              ConstView own, const double* const* guides);
  // Where a trial's value is less than its member's, it takes the member's place.
  void (*keep_better)(ConstView trials, const double* trial_values, MatrixView members,
                      double* values);
  // For each of `count` places: which of the five values from there on is the first least.
  // The middle one wins its ties.
  void (*least_of_five)(const double* values, Index count, double* offsets);
  // For each row: x = the mean over three leaders L of L - a (2 r1 - 1) |2 r2 L - x|
  void (*encircle)(RandomState&, const Box&, double a, ConstView leaders, MatrixView x);
  // out = x + r (prey_weight prey + own_weight x)
  void (*strike)(RandomState&, const Box&, double prey_weight, const double* prey,
                 double own_weight, const double* x, double* out);
  // For each row: out = x + radius (2 r - 1) x
  void (*chase)(RandomState&, const Box&, double radius, ConstView x, MatrixView out);
};

SWARMFIT_KERNEL_TABLE(MoveKernels, moves)

}  // namespace swarmfit::simd
