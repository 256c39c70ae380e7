#include "models/kernel_ridge.hpp"

#include <cmath>

#include "base/error.hpp"
#include "linalg/cholesky.hpp"
#include "models/distances.hpp"
#include "models/softmax.hpp"
#include "steps/table.hpp"

namespace swarmfit {
namespace {

Index calibration_size(Index rows) { return std::min(rows, std::max<Index>(256, rows / 4)); }

double leave_one_out_temperature(ConstView system, ConstView coefficients, ConstView targets,
                                 std::span<const Index> labels, std::span<const double> weights) {
  const Index count = calibration_size(system.rows), first = system.rows - count;
  const std::vector<double> inverse = inverse_diagonal_tail(system, count);
  const Matrix outputs = Matrix::copy_of(targets.row_range(first, count));
  for (Index i = 0; i < count; ++i) {
    for (Index k = 0; k < outputs.cols; ++k)
      outputs[i][k] -= coefficients[k][first + i] / inverse[i];
  }
  return fit_temperature(outputs, labels.last(count),
                         weights.empty() ? weights : weights.last(count));
}

}  // namespace

std::vector<Index> calibration_order(Index rows) {
  const std::vector<Index> sample = spread_sample(rows, calibration_size(rows));
  std::vector<Index> order;
  std::ranges::set_difference(index_range(rows), sample, std::back_inserter(order));
  order.insert(order.end(), sample.begin(), sample.end());
  return order;
}

double add_ridge(MatrixView system, std::span<const double> weights, double c) {
  for (Index i = 0; i < system.rows; ++i) system[i][i] += 1 / (c * weights[i]);
  // In exact arithmetic no pivot is below the least ridge.
  return 0.5 / (c * std::ranges::max(weights));
}

RidgeSolution solve_ridge(MatrixView system, const std::function<void()>& write_kernel,
                          ConstView targets, std::span<const double> weights, double c,
                          std::span<const Index> labels, std::span<const double> label_weights) {
  for (int attempt = 0;; ++attempt) {
    write_kernel();
    double trace = 0;
    for (Index i = 0; i < system.rows; ++i) trace += system[i][i];
    if (!std::isfinite(trace)) throw NumericalFailure("the kernel overflows: scale X down");
    copy(targets, system.col_range(system.rows, targets.cols));
    try {
      eliminate(system, system.rows, add_ridge(system, weights, c));
      break;
    } catch (const NumericalFailure&) {
      if (attempt == 20) throw;
      c = std::min(c / 10, 1e14 / trace);
    }
  }
  RidgeSolution solution{back_substitute(system), c};
  if (!labels.empty()) {
    solution.temperature =
        leave_one_out_temperature(system, solution.coefficients, targets, labels, label_weights);
  }
  return solution;
}

}  // namespace swarmfit
