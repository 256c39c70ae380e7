// With the weights' roots in R, inverse(K + inverse(R R) / C) = R inverse(R K R + I / C) R.
#include "models/every_ridge.hpp"

#include <cmath>

#include "linalg/tridiagonal.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

Matrix turn_fold(const Kernel& kernel, const Split& split, ConstView targets,
                 std::span<const double> weights) {
  const Index n = targets.rows, tested = std::ssize(split.test);
  const double gamma = kernel.gamma(split, split.train_targets.weights);
  const SharedMatrix base = kernel.base(split.table);
  Matrix square = Tridiagonal::room(n), turned(n, 2 + targets.cols + tested);
  const MatrixView sides = turned.col_range(2, targets.cols + tested);
  const MatrixView cross = sides.col_range(targets.cols, tested);
  kernel.gather_upper(gamma, *base, split.train, square);
  copy(targets, sides);
  std::vector<double> roots(n);
  std::ranges::transform(weights, roots.begin(), [](double weight) { return std::sqrt(weight); });
  for (Index i = 0; i < n; ++i) {
    gather_columns(base->row_range(split.train[i], 1), split.test, cross.row_range(i, 1));
    kernel.evaluate(gamma, cross[i], tested, cross[i]);
    simd::rows().shift_scale(sides[i], sides.cols, 0, roots[i], sides[i]);
    for (Index j = i; j < n; ++j) square[i][j] *= roots[i] * roots[j];
  }
  const Tridiagonal form(std::move(square));
  form.turn(sides);
  copy(form.diagonals(), turned);
  return turned;
}

Matrix predict_turned_fold(ConstView turned, Index target_count, double c) {
  const Matrix solved = Matrix::padded(turned.rows, turned.cols - 2);
  ShiftedFactor(turned.col_range(0, 2), 1 / c)
      .forward_solve(turned.col_range(2, solved.cols), solved);
  const Matrix outputs(target_count, solved.cols - target_count);
  simd::product().multiply({outputs, solved.col_range(0, target_count),
                            solved.col_range(target_count, outputs.cols), true});
  return transposed(outputs);
}

}  // namespace swarmfit
