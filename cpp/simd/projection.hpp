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

// scores[a][i] = directions[a] . (row i - center), for a table as the user holds it.
template <class T>
struct StoredProjection {
  // Its rows are the table's columns if `by_columns`.
  View<const T> x;
  bool by_columns;
  const double* center;
  ConstView directions;
  MatrixView scores;
};

struct ProjectionKernels {
  // These return the largest |row - center|, or 0 for floats. NaN shows only in the scores.
  double (*project_doubles)(const StoredProjection<double>&);
  double (*project_floats)(const StoredProjection<float>&);
  // out[i] = the squared length of row i less the sum of scores[a][i] * loadings[a].
  void (*unexplained)(const ListedRows&, ConstView scores, ConstView loadings, double* out);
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
