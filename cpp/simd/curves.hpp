// Work on one recording: a row a time step, and a column a sensor.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

struct CurveKernels {
  // Row k of `out` is the mean of the rows from edges[k] up to edges[k + 1], or of at least one.
  void (*block_means)(ConstView x, const Index* edges, MatrixView out);
  // In place. The error is a few roundings of max(1, the result).
  void (*arcsinh)(double* x, Index size);
  void (*clip)(double* x, Index size, double limit);
  void (*to_floats)(const double* x, Index size, float* out);
};

SWARMFIT_KERNEL_TABLE(CurveKernels, curves)

}  // namespace swarmfit::simd
