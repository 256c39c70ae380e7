#include "spectra/pls_fit.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/pool.hpp"
#include "linalg/eigen.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/projection.hpp"
#include "simd/rows.hpp"

namespace swarmfit {
namespace {

// out = the sum of add(first, count, part) over fixed pieces of the rows.
template <class Add>
void sum_over_rows(Index rows, MatrixView out, const Add& add) {
  const Index piece = std::max(64 * out.rows, 8 * rows_per_task(out.cols));
  fill(out, 0);
  if (rows <= piece) return add(0, rows, out);
  checkpoint();
  const Matrix parts = Matrix::filled(ceil_div(rows, piece) * out.rows, out.cols, 0);
  parallel_ranges(rows, piece, [&](Index first, Index count) {
    add(first, count, parts.row_range(first / piece * out.rows, out.rows));
  });
  for (Index i = 0; i < parts.rows; ++i) {
    simd::rows().add_scaled(out[i % out.rows], parts[i], out.cols, 1, out[i % out.rows]);
  }
}

// Y'X for centred Y, and below it the mean of X.
Matrix cross_products(ConstView x, std::span<const Index> train, ConstView y,
                      const double* y_mean) {
  Matrix weights(y.rows, y.cols + 1);
  for (Index i = 0; i < y.rows; ++i) {
    for (Index c = 0; c < y.cols; ++c) weights[i][c] = y[i][c] - y_mean[c];
    weights[i][y.cols] = 1.0 / y.rows;
  }
  Matrix sums = Matrix::padded(weights.cols, x.cols);
  sum_over_rows(y.rows, sums, [&](Index first, Index count, MatrixView part) {
    simd::projection().weighted_sums(x, &train[first], weights.row_range(first, count), part);
  });
  return sums;
}

}  // namespace

double pls_noise_floor(ConstView centered, const double* center) {
  const double spread = simd::rows().sum(squared_norms(centered).data, centered.rows);
  const double level = centered.rows * simd::rows().squares_about(center, centered.cols, 0);
  return 1e-22 * spread + 1e-30 * level;
}

PlsFit fit_pls(const PlsData& data, std::span<const Index> train, ConstView y, Index components) {
  const auto& rows = simd::rows();
  const auto& product = simd::product();
  const ConstView x = data.rows;
  const Index n = y.rows, width = x.cols;
  components = std::max<Index>(1, std::min({components, n - 1, width}));

  PlsFit fit{Matrix(components, width),
             Matrix(components, width),
             Matrix::padded(components, width),
             Matrix(components, y.cols),
             Matrix(components, n),
             Matrix(1, width),
             column_means(y)};
  const Matrix sums = cross_products(x, train, y, fit.y_mean.data);
  const MatrixView cross = sums.row_range(0, y.cols);
  copy(sums.row_range(y.cols, 1), fit.mean);

  DominantDirection dominant(y.cols);
  Matrix overlaps(1, components);
  double first_strength = 0;
  Index a = 0;
  for (; a < components; ++a) {
    const MatrixView rotation = fit.rotations.row_range(a, 1),
                     loading = fit.loadings.row_range(a, 1);
    const MatrixView y_loading = fit.y_loadings.row_range(a, 1);
    double* scores = fit.scores[a];

    const double strength = dominant.find(cross, fit.weights[a]);
    if (!std::isfinite(strength)) throw NumericalFailure("X and y are too large: scale them down");
    if (a == 0) first_strength = strength;
    if (strength <= 1e-30 * first_strength) break;
    rows.shift_scale(fit.weights[a], width, 0, 1 / std::sqrt(strength), fit.weights[a]);
    copy(fit.weights.row_range(a, 1), rotation);
    product.dot_rows(overlaps, rotation, fit.loadings.row_range(0, a));
    product.multiply({rotation, overlaps, fit.rotations.row_range(0, a), false, -1, true});

    sum_over_rows(n, loading, [&](Index first, Index count, MatrixView part) {
      simd::projection().project_and_back(x, &train[first], count, rotation.data, scores + first,
                                          part.data);
    });
    const double total = rows.sum(scores, n), squares = rows.squares_about(scores, n, total / n);
    if (squares <= data.noise_floor) break;
    rows.shift_scale(scores, n, total / n, 1, scores);
    rows.add_scaled(loading.data, fit.mean.data, width, -total, loading.data);
    rows.shift_scale(loading.data, width, 0, 1 / squares, loading.data);

    product.dot_rows(y_loading, rotation, cross);
    product.multiply({cross, y_loading, loading, true, -1, true});
    rows.shift_scale(y_loading.data, y.cols, 0, 1 / squares, y_loading.data);
  }
  for (Matrix* part : {&fit.weights, &fit.rotations, &fit.loadings, &fit.y_loadings, &fit.scores}) {
    part->rows = std::max<Index>(a, 1);
    if (a == 0) fill(*part, 0);
  }
  return fit;
}

Matrix pls_scores(const PlsFit& fit, ConstView rows) {
  Matrix scores(rows.rows, fit.rotations.rows), offsets(1, fit.rotations.rows);
  dot_rows(scores, rows, fit.rotations);
  dot_rows(offsets, fit.mean, fit.rotations);
  return centered(scores, offsets.data);
}

Matrix pls_coefficients(const PlsFit& fit) {
  Matrix coefficients(fit.y_loadings.cols, fit.rotations.cols);
  simd::product().multiply({coefficients, fit.y_loadings, fit.rotations, true});
  return coefficients;
}

}  // namespace swarmfit
