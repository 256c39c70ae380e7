#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

struct ProjectionKernels {
  // For each listed row: score = row . direction, and back += score * row, in one pass over x.
  void (*project_and_back)(ConstView x, const Index* rows, Index count, const double* direction,
                           double* scores, double* back);
  // out[c] += weights[i][c] * x[rows[i]], summed over the listed rows.
  void (*weighted_sums)(ConstView x, const Index* rows, ConstView weights, MatrixView out);
};

SWARMFIT_KERNEL_TABLE(ProjectionKernels, projection)

}  // namespace swarmfit::simd
