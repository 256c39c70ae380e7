// The passes over rows that PLS and discriminant analysis make.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Some rows of x, each less `center` unless that is null.
struct ListedRows {
  ConstView x;
  const double* center;
  const Index* list;
  Index count;
};

struct ProjectionKernels {
  // For each row: score = row . direction, and back += score * row, in one pass.
  void (*project_and_back)(const ListedRows&, const double* direction, double* scores,
                           double* back);
  // scores[a][i] = directions[a] . row i
  void (*project)(const ListedRows&, ConstView directions, MatrixView scores);
  // out[c] += weights[i][c] * row i, summed over the rows.
  void (*weighted_sums)(const ListedRows&, ConstView weights, MatrixView out);
  // sums[labels[i]] += x[i] - center. The rows of `sums` are padded to cache lines.
  void (*sum_by_label)(ConstView x, const double* center, const Index* labels, MatrixView sums);
  // out[i] = x[i] - centers[labels[i]]
  void (*center_by_label)(ConstView x, ConstView centers, const Index* labels, MatrixView out);
  // (a, b) = (cosine a - sine b, sine a + cosine b), for rows padded to cache lines.
  void (*rotate)(double* a, double* b, Index size, double cosine, double sine);
};

SWARMFIT_KERNEL_TABLE(ProjectionKernels, projection)

}  // namespace swarmfit::simd
