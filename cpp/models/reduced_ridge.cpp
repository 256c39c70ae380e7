#include "models/reduced_ridge.hpp"

#include <cmath>
#include <set>

#include "base/denormals.hpp"
#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "linalg/products.hpp"
#include "models/distances.hpp"
#include "models/softmax.hpp"
#include "simd/cholesky.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

constexpr Index kPanelRows = 192;
constexpr Index kPanelsAtOnce = 8;
constexpr Index kFewestToCalibrate = 128, kMostToCalibrate = 2048;

// A landmark that is left out leaves its basis function behind, and so is unlike a new row.
std::vector<Index> calibration_rows(Index rows, std::span<const Index> landmarks) {
  std::vector<Index> others;
  std::ranges::set_difference(index_range(rows), std::set(landmarks.begin(), landmarks.end()),
                              std::back_inserter(others));
  if (std::ssize(others) < kFewestToCalibrate) others = index_range(rows);
  const Index count = std::ssize(others);
  return take_values(others, spread_sample(count, std::min(count, kMostToCalibrate)));
}

// The inverse of the lower triangle that the rows of `root` form when taken in `order`.
Matrix inverse_triangle(ConstView root, std::span<const Index> order) {
  const Index size = std::ssize(order);
  Matrix factor = make_system(size, 0), inverse = make_system(size, 0);
  transpose(take_rows(root, order), factor);
  fill(inverse, 0);
  for (Index i = 0; i < size; ++i) {
    factor[i][i] = 1 / factor[i][i];
    inverse[i][i] = 1;
  }
  parallel_ranges(size, simd::kStripMultiple, [&](Index first, Index count) {
    const FlushDenormals flush;
    simd::cholesky().forward_solve(factor.block(first, first, size - first, size - first),
                                   inverse.block(first, first, size - first, count));
  });
  return inverse;
}

}  // namespace

std::vector<Index> choose_landmarks(Index rows, Index count, std::span<const Index> labels) {
  std::vector<Index> chosen, others;
  std::set<Index> seen;
  for (Index i = 0; i < rows; ++i) {
    const bool first = !labels.empty() && std::ssize(seen) < count && seen.insert(labels[i]).second;
    (first ? chosen : others).push_back(i);
  }
  for (const Index k : spread_sample(std::ssize(others), count - std::ssize(chosen))) {
    chosen.push_back(others[k]);
  }
  return chosen;
}

ReducedKernel::ReducedKernel(const Kernel& kernel, double gamma, ConstView x,
                             std::span<const Index> landmarks, State& state)
    : kernel_(kernel), state_(state), calibration_rows_(calibration_rows(x.rows, landmarks)) {
  const Matrix rows = take_rows(x, landmarks);
  const Matrix gram = kernel.base(rows);
  for (Index i = 0; i < gram.rows; ++i) {
    kernel.evaluate(gamma, gram[i] + i, gram.cols - i, gram[i] + i);
    if (!std::isfinite(gram[i][i])) throw NumericalFailure("the kernel overflows: scale X down");
  }
  std::vector<Index> order;
  const Matrix root = gram_root(gram, &order);
  // A kernel of zeros spans nothing.
  whitening_ = order.empty() ? Matrix::filled(1, 1, 0) : inverse_triangle(root, order);
  order.resize(rank());
  kernel.store_support(take_rows(rows, order), gamma, state);
}

void ReducedKernel::features(ConstView x, MatrixView out) const {
  constexpr Index kBand = 2 * simd::kStripMultiple;
  const FlushDenormals flush;
  const Matrix values(x.rows, rank(), whitening_.stride);
  kernel_.for_each_tile(state_, x, [&](ConstView tile, Index first) {
    copy(tile, values.col_range(first, tile.cols));
  });
  for (Index first = 0; first < rank(); first += kBand) {
    const Index count = std::min(kBand, rank() - first);
    dot_rows(out.col_range(first, count), values.col_range(0, first + count),
             whitening_.block(first, 0, count, first + count));
  }
}

Matrix ReducedKernel::normal_equations(ConstView x, ConstView targets,
                                       std::span<const double> weights) const {
  Matrix system = make_system(rank(), targets.cols);
  fill(system, 0);
  const Matrix strips(kPanelsAtOnce, kPanelRows * round_up(system.cols, simd::kStripMultiple));
  for (Index top = 0; top < x.rows; top += kPanelsAtOnce * kPanelRows) {
    checkpoint();
    const Index height = std::min(kPanelsAtOnce * kPanelRows, x.rows - top);
    parallel_ranges(height, kPanelRows, [&](Index first, Index count) {
      const Matrix panel = Matrix::padded(count, system.cols);
      features(x.row_range(top + first, count), panel);
      copy(targets.row_range(top + first, count), panel.col_range(rank(), targets.cols));
      for (Index i = 0; i < count; ++i) {
        const double scale = std::sqrt(weights[top + first + i]);
        simd::rows().shift_scale(panel[i], panel.cols, 0, scale, panel[i]);
      }
      simd::cholesky().pack(panel, strips[first / kPanelRows]);
    });
    for (Index first = 0; first < height; first += kPanelRows) {
      add_panel_square(system, strips[first / kPanelRows], std::min(kPanelRows, height - first), 1);
    }
  }
  return system;
}

Matrix ReducedKernel::left_out(ConstView system, ConstView solutions, ConstView x,
                               ConstView targets, std::span<const double> weights) const {
  Matrix outputs(x.rows, targets.cols);
  parallel_ranges(x.rows, kPanelRows, [&](Index first, Index count) {
    const FlushDenormals flush;
    const Matrix rows = Matrix::padded(count, rank());
    features(x.row_range(first, count), rows);
    dot_rows(outputs.row_range(first, count), rows, solutions);
    const Matrix columns = transposed(rows);
    simd::cholesky().forward_solve(system, columns);
    transpose(columns, rows);
    for (Index i = first; i < first + count; ++i) {
      const double leverage = weights[i] * simd::rows().squares_about(rows[i - first], rank(), 0);
      // Rounding can take to 1 the leverage of a row that is fitted exactly.
      const double rest = std::max(1 - leverage, 1e-12);
      for (Index k = 0; k < outputs.cols; ++k) {
        outputs[i][k] = targets[i][k] - (targets[i][k] - outputs[i][k]) / rest;
      }
    }
  });
  return outputs;
}

RidgeSolution ReducedKernel::solve(ConstView x, ConstView targets, std::span<const double> weights,
                                   double c, std::span<const Index> labels,
                                   std::span<const double> label_weights) const {
  const Matrix sums = normal_equations(x, targets, weights);
  const Matrix system = make_system(rank(), targets.cols);
  RidgeSolution solution =
      solve_ridge(system, [&] { copy(sums, system); }, sums.col_range(rank(), targets.cols),
                  std::vector<double>(rank(), 1), c, {});
  if (!labels.empty()) {
    const std::vector<Index>& sample = calibration_rows_;
    const Matrix outputs = left_out(system, solution.coefficients, take_rows(x, sample),
                                    take_rows(targets, sample), take_values(weights, sample));
    solution.temperature =
        fit_temperature(outputs, take_values(labels, sample), take_values(label_weights, sample));
  }
  Matrix coefficients(targets.cols, rank());
  simd::product().multiply({coefficients, solution.coefficients, whitening_});
  solution.coefficients = std::move(coefficients);
  return solution;
}

}  // namespace swarmfit
