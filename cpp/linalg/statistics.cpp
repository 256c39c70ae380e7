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

Matrix column_means(ConstView x, std::span<const double> weights) {
  if (weights.empty()) return column_means(x);
  const double total = simd::rows().sum(weights.data(), x.rows);
  const double* origin = x[argmax(weights.data(), x.rows)];
  Matrix means = Matrix::filled(1, x.cols, 0);
  for (Index i = 0; i < x.rows; ++i) {
    const double share = weights[i] / total;
    for (Index j = 0; j < x.cols; ++j) means.data[j] += share * (x[i][j] - origin[j]);
  }
  add_to_rows(means, origin);
  return means;
}

std::vector<double> relative_weights(std::span<const double> weights) {
  std::vector<double> relative(weights.begin(), weights.end());
  if (relative.empty()) return relative;
  const double mean = simd::rows().sum(weights.data(), std::ssize(weights)) /
                      std::ranges::count_if(weights, [](double weight) { return weight > 0; });
  for (double& weight : relative) weight /= mean;
  return relative;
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
