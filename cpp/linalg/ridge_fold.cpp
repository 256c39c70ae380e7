// With the weights' roots in R, inverse(K + inverse(R R) / C) = R inverse(R K R + I / C) R.
#include "linalg/ridge_fold.hpp"

#include <cmath>

#include "linalg/tridiagonal.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

Matrix turn_fold(const KernelRow& kernel, std::span<const Index> train, std::span<const Index> test,
                 ConstView targets, std::span<const double> weights) {
  const Index n = targets.rows;
  Matrix square = Tridiagonal::room(n), turned(n, 2 + targets.cols + std::ssize(test));
  const MatrixView sides = turned.col_range(2, turned.cols - 2);
  copy(targets, sides);
  std::vector<double> roots(n);
  std::ranges::transform(weights, roots.begin(), [](double weight) { return std::sqrt(weight); });
  for (Index i = 0; i < n; ++i) {
    kernel(train[i], train.subspan(i), square[i] + i);
    for (Index j = i; j < n; ++j) square[i][j] *= roots[i] * roots[j];
    kernel(train[i], test, sides[i] + targets.cols);
    simd::rows().shift_scale(sides[i], sides.cols, 0, roots[i], sides[i]);
  }
  const Tridiagonal form(std::move(square));
  form.turn(sides);
  copy(form.diagonals(), turned);
  return turned;
}

Matrix predict_turned_fold(ConstView turned, Index target_count, double c) {
  const ConstView sides = turned.col_range(2, turned.cols - 2);
  const Matrix solved = Matrix::padded(sides.rows, sides.cols);
  ShiftedFactor(turned.col_range(0, 2), 1 / c).forward_solve(sides, solved);
  const Matrix outputs(target_count, solved.cols - target_count);
  simd::product().multiply({outputs, solved.col_range(0, target_count),
                            solved.col_range(target_count, outputs.cols), true});
  return transposed(outputs);
}

}  // namespace swarmfit
