// Reading tables as users hold them: float32 or float64, in any order in memory.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

struct GatherKernels {
  // out[i][j] = x[i * row_step + j * col_step]
  void (*doubles)(const double* x, Index row_step, Index col_step, MatrixView out);
  void (*floats)(const float* x, Index row_step, Index col_step, MatrixView out);
};

SWARMFIT_KERNEL_TABLE(GatherKernels, gather)

}  // namespace swarmfit::simd
