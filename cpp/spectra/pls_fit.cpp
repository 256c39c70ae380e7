#include "spectra/pls_fit.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/pool.hpp"
#include "linalg/eigen.hpp"
#include "linalg/scatter.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// out = the sum of add(first, count, part) over fixed pieces of the rows. A pass that goes
// `backwards` finds in cache the rows that the last one ended with.
template <class Add>
void sum_over_rows(Index rows, MatrixView out, bool backwards, const Add& add) {
  const Index piece = std::max(64 * out.rows, 8 * rows_per_task(out.cols));
  const Index block = round_up(std::max(rows_per_task(out.cols) / 2, 8 * out.rows), 8);
  const auto in_order = [&](Index k, Index count) { return backwards ? count - 1 - k : k; };
  const auto add_piece = [&](Index first, MatrixView part) {
    const Index end = std::min(rows, first + piece), blocks = ceil_div(end - first, block);
    fill(part, 0);
    for (Index k = 0; k < blocks; ++k) {
      const Index top = first + in_order(k, blocks) * block;
      add(top, std::min(block, end - top), part);
    }
  };
  if (rows <= piece) return add_piece(0, out);
  checkpoint();
  const Index pieces = ceil_div(rows, piece);
  const Matrix parts = Matrix::padded(pieces * out.rows, out.cols);
  parallel_for(pieces, [&](Index task) {
    const Index k = in_order(task, pieces);
    add_piece(k * piece, parts.row_range(k * out.rows, out.rows));
  });
  fill(out, 0);
  for (Index i = 0; i < parts.rows; ++i) {
    simd::rows().add_scaled(out[i % out.rows], parts[i], out.cols, 1, out[i % out.rows]);
  }
}

// Y'X for centred Y, and below it the mean of X.
Matrix cross_products(const PlsData& data, std::span<const Index> train, ConstView y,
                      const double* y_mean, std::span<const double> row_weights, Index counted) {
  const double share = 1.0 / counted;
  Matrix sums = Matrix::padded(y.cols + 1, data.rows.cols);
  sum_over_rows(y.rows, sums, false, [&](Index first, Index count, MatrixView part) {
    Matrix weights(count, y.cols + 1);
    for (Index i = 0; i < count; ++i) {
      const double own = row_weights.empty() ? 1 : row_weights[first + i];
      for (Index c = 0; c < y.cols; ++c) weights[i][c] = own * (y[first + i][c] - y_mean[c]);
      weights[i][y.cols] = own * share;
    }
    add_weighted_sums(data.listed(train.subspan(first, count)), weights, part);
  });
  return sums;
}

// Writes the rows' scores along `rotation`, and adds X' times the weighted scores to `sums`.
void project_and_back(const simd::ListedRows& rows, ConstView rotation, const double* row_weights,
                      double* scores, MatrixView sums) {
  simd::projection().project(rows, rotation, {scores, 1, rows.count});
  const Matrix weighted(rows.count, 1);
  for (Index i = 0; i < rows.count; ++i) weighted.data[i] = row_weights[i] * scores[i];
  add_weighted_sums(rows, weighted, sums);
}

}  // namespace

Matrix pls_center(ConstView rows) {
  const Index step = ceil_div(rows.rows, 16);
  return column_means({rows.data, ceil_div(rows.rows, step), rows.cols, step * rows.stride});
}

double pls_noise_floor(ConstView rows, const double* center) {
  double spread = 0;
  for (Index i = rows.rows - 1; i >= 0; --i) {
    spread += simd::rows().squared_distance(rows[i], center, rows.cols);
  }
  return pls_noise_floor(rows, center, spread);
}

double pls_noise_floor(ConstView rows, const double* center, double spread) {
  return 1e-22 * spread + 1e-30 * rows.rows * simd::rows().squares_about(center, rows.cols, 0);
}

PlsFit fit_pls(const PlsData& data, std::span<const Index> train, ConstView y, Index components,
               std::span<const double> row_weights) {
  const auto& rows = simd::rows();
  const auto& product = simd::product();
  const Index n = y.rows, width = data.rows.cols;
  const bool weighted = !row_weights.empty();
  const Index counted = n - std::ranges::count(row_weights, 0.0);
  components = std::max<Index>(1, std::min({components, counted - 1, width}));

  PlsFit fit{Matrix(components, width),
             Matrix::padded(components, width),
             Matrix::padded(components, width),
             Matrix(components, y.cols),
             Matrix(components, n),
             Matrix(1, width),
             column_means(y, row_weights)};
  const Matrix sums = cross_products(data, train, y, fit.y_mean.data, row_weights, counted);
  const MatrixView cross = sums.row_range(0, y.cols);
  copy(sums.row_range(y.cols, 1), fit.mean);

  DominantDirection dominant(cross);
  Matrix overlaps(1, components);
  double first_strength = 0;
  Index a = 0;
  for (; a < components; ++a) {
    const MatrixView rotation = fit.rotations.row_range(a, 1),
                     loading = fit.loadings.row_range(a, 1);
    const MatrixView y_loading = fit.y_loadings.row_range(a, 1);
    double* scores = fit.scores[a];

    const double strength = dominant.find(fit.weights[a]);
    if (!std::isfinite(strength)) throw NumericalFailure("X and y are too large: scale them down");
    if (a == 0) first_strength = strength;
    if (strength <= 1e-30 * first_strength) break;
    rows.shift_scale(fit.weights[a], width, 0, 1 / std::sqrt(strength), fit.weights[a]);
    copy(fit.weights.row_range(a, 1), rotation);
    product.dot_rows({overlaps.data, a, 1}, fit.loadings.row_range(0, a), rotation);
    product.multiply({rotation, overlaps, fit.rotations.row_range(0, a), false, -1, true});

    sum_over_rows(n, loading, a % 2 == 0, [&](Index first, Index count, MatrixView part) {
      const simd::ListedRows listed = data.listed(train.subspan(first, count));
      weighted
          ? project_and_back(listed, rotation, &row_weights[first], scores + first, part)
          : simd::projection().project_and_back(listed, rotation.data, scores + first, part.data);
    });
    const double total =
        weighted ? rows.dot_about(scores, n, 0, row_weights.data()) : rows.sum(scores, n);
    rows.shift_scale(scores, n, total / counted, 1, scores);
    const double squares = weighted ? score_squares({scores, 1, n}, row_weights).data[0]
                                    : rows.squares_about(scores, n, 0);
    if (squares <= data.noise_floor) break;
    if (std::isinf(1 / squares)) throw NumericalFailure("X is too small: scale it up");
    rows.add_scaled(loading.data, fit.mean.data, width, -total, loading.data);
    rows.shift_scale(loading.data, width, 0, 1 / squares, loading.data);

    product.dot_rows({y_loading.data, y.cols, 1}, cross, rotation);
    dominant.subtract(y_loading.data, loading.data);
    rows.shift_scale(y_loading.data, y.cols, 0, 1 / squares, y_loading.data);
  }
  for (Matrix* part : {&fit.weights, &fit.rotations, &fit.loadings, &fit.y_loadings, &fit.scores}) {
    part->rows = std::max<Index>(a, 1);
    if (a == 0) fill(*part, 0);
  }
  return fit;
}

Matrix score_squares(ConstView scores, std::span<const double> row_weights) {
  if (row_weights.empty()) return squared_norms(scores);
  Matrix squares = Matrix::filled(1, scores.rows, 0);
  for (Index a = 0; a < scores.rows; ++a) {
    for (Index i = 0; i < scores.cols; ++i)
      squares.data[a] += row_weights[i] * scores[a][i] * scores[a][i];
  }
  return squares;
}

Matrix pls_scores(const PlsFit& fit, const PlsData& data, std::span<const Index> rows) {
  Matrix scores(fit.rotations.rows, std::ssize(rows)), offsets(scores.rows, 1);
  simd::projection().project(data.listed(rows), fit.rotations, scores);
  simd::product().dot_rows(offsets, fit.rotations, fit.mean);
  for (Index a = 0; a < scores.rows; ++a) {
    simd::rows().shift_scale(scores[a], scores.cols, offsets.data[a], 1, scores[a]);
  }
  return scores;
}

Matrix pls_coefficients(const PlsFit& fit) {
  Matrix coefficients(fit.y_loadings.cols, fit.rotations.cols);
  simd::product().multiply({coefficients, fit.y_loadings, fit.rotations, true});
  return coefficients;
}

}  // namespace swarmfit
