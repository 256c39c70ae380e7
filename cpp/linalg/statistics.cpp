#include "linalg/statistics.hpp"

#include "simd/rows.hpp"

namespace swarmfit {

Matrix column_means(ConstView x) {
  Matrix means = Matrix::filled(1, x.cols, 0);
  // Summing offsets from the first row keeps the digits that a large common level would take.
  simd::rows().sum_offsets(x, x[0], false, means.data);
  for (Index j = 0; j < x.cols; ++j) means.data[j] = x[0][j] + means.data[j] / x.rows;
  return means;
}

void subtract_from_rows(ConstView x, const double* center, MatrixView out) {
  simd::rows().offset_rows(x, center, -1, out);
}

Matrix centered(ConstView x, const double* center) {
  Matrix result(x.rows, x.cols);
  subtract_from_rows(x, center, result);
  return result;
}

void add_to_rows(MatrixView x, const double* offsets) {
  simd::rows().offset_rows(x, offsets, 1, x);
}

Matrix squared_norms(ConstView x) {
  Matrix norms(1, x.rows);
  for (Index i = 0; i < x.rows; ++i) norms.data[i] = simd::rows().squares_about(x[i], x.cols, 0);
  return norms;
}

}  // namespace swarmfit
