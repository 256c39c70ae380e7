#include "spectra/pls_folds.hpp"

#include <cmath>

#include "base/call.hpp"
#include "base/error.hpp"
#include "linalg/eigen.hpp"
#include "linalg/statistics.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "spectra/pls_fit.hpp"

namespace swarmfit {
namespace {

constexpr Index kFoldsPerPass = 6;

// A row for each column of x: its centred values in the given order, zeros up to a whole number of
// vectors, and last its share of the noise floor.
Matrix by_columns(ConstView x, std::span<const Index> order) {
  const Index width = round_up(x.rows, 8);
  const Matrix center = pls_center(x), rows = centered(take_rows(x, order), center.data);
  Matrix columns = Matrix::padded(x.cols, width + 1);
  fill(columns, 0);
  transpose(rows, columns);
  for (Index j = 0; j < x.cols; ++j) {
    const double spread = simd::rows().squares_about(columns[j], x.rows, 0);
    columns[j][width] = pls_noise_floor(rows.col_range(j, 1), center.data + j, spread);
  }
  return columns;
}

// One fold's fit. Its vectors span all rows, of which it learns from those outside the fold.
class FoldFit {
 public:
  // `cross` is its Y'X, which it deflates. `out` gets the predictions for the fold's rows.
  FoldFit(ConstView y, Index first, MatrixView out, MatrixView cross, Index components)
      : rows_(y.rows),
        first_(first),
        out_(out),
        dominant_(cross),
        residuals_(transposed(y)),
        scores_(Matrix::padded(std::min(components, std::max<Index>(trained() - 1, 1)), rows_)),
        duals_(Matrix::padded(scores_.rows, rows_)),
        overlaps_(1, scores_.rows),
        y_loadings_(1, y.cols) {
    for (Index c = 0; c < y.cols; ++c) {
      const double mean = center(residuals_[c]);
      zero_fold(residuals_[c]);
      fill(out_.col_range(c, 1), mean);
    }
  }

  ConstView residuals() const { return residuals_; }

  // The next component's weights, or zeros if there is none.
  void find_weights(double* weights, Index width) {
    done_ |= count_ == scores_.rows;
    if (!done_) {
      const double strength = dominant_.find(weights);
      if (!std::isfinite(strength)) throw NumericalFailure("X and y are too large");
      if (count_ == 0) first_strength_ = strength;
      done_ = strength <= 1e-30 * first_strength_;
      if (!done_) simd::rows().shift_scale(weights, width, 0, 1 / std::sqrt(strength), weights);
    }
    if (done_) std::fill_n(weights, width, 0);
  }

  // Takes X times the weights, and leaves there what X' turns into the loadings.
  void add_component(MatrixView projected, double noise_floor) {
    if (done_) return;
    const auto& rows = simd::rows();
    const auto& product = simd::product();
    center(projected.data);
    // Deflating X would have taken the earlier scores out of these.
    product.dot_rows({overlaps_.data, count_, 1}, duals_.row_range(0, count_), projected);
    product.multiply({projected, overlaps_, scores_.row_range(0, count_), false, -1, true});
    // Rounding has left a mean, which would bring the columns' means into the loadings.
    center(projected.data);
    double* scores = scores_[count_];
    std::copy_n(projected.data, rows_, scores);
    zero_fold(projected.data);
    const double squares = rows.squares_about(projected.data, rows_, 0);
    if ((done_ = squares <= noise_floor)) return;
    for (Index c = 0; c < out_.cols; ++c) {
      y_loadings_.data[c] = rows.dot_about(projected.data, rows_, 0, residuals_[c]);
      const double slope = y_loadings_.data[c] / squares;
      rows.add_scaled(residuals_[c], projected.data, rows_, -slope, residuals_[c]);
      for (Index i = 0; i < out_.rows; ++i) out_[i][c] += slope * scores[first_ + i];
    }
    rows.shift_scale(projected.data, rows_, 0, 1 / squares, projected.data);
    copy(projected, duals_.row_range(count_++, 1));
  }

  void deflate(const double* loadings) {
    if (!done_) dominant_.subtract(y_loadings_.data, loadings);
  }

 private:
  Index trained() const { return rows_ - out_.rows; }
  void zero_fold(double* values) const { std::fill_n(values + first_, out_.rows, 0); }
  // Subtracts the mean of the training rows, and returns it.
  double center(double* values) const {
    const Index end = first_ + out_.rows;
    const auto& rows = simd::rows();
    const double mean =
        (rows.sum(values, first_) + rows.sum(values + end, rows_ - end)) / trained();
    rows.shift_scale(values, rows_, mean, 1, values);
    return mean;
  }

  Index rows_, first_;
  MatrixView out_;
  DominantDirection dominant_;
  // A dual is a component's training scores over their sum of squares.
  Matrix residuals_, scores_, duals_, overlaps_, y_loadings_;
  Index count_ = 0;
  double first_strength_ = 0;
  bool done_ = false;
};

// The folds that begin at `starts`, whose last entry is the end of the last one.
void predict_folds(const simd::ListedRows& columns, double noise_floor,
                   std::span<const Index> starts, ConstView y, Index components, MatrixView out) {
  const Index folds = std::ssize(starts) - 1, width = columns.count;
  const Matrix cross = Matrix::padded(folds * y.cols, width);
  const Matrix residuals = Matrix::filled(cross.rows, columns.x.cols, 0);
  std::vector<FoldFit> fits;
  fits.reserve(folds);
  for (Index k = 0; k < folds; ++k) {
    fits.emplace_back(y, starts[k], out.row_range(starts[k], starts[k + 1] - starts[k]),
                      cross.row_range(k * y.cols, y.cols), components);
    copy(fits[k].residuals(), residuals.row_range(k * y.cols, y.cols));
  }
  simd::projection().project(columns, residuals, cross);

  const Matrix directions = Matrix::padded(folds, width), weights(width, folds);
  const Matrix projected = Matrix::padded(folds, columns.x.cols);
  for (Index a = 0; a < components; ++a) {
    checkpoint();
    if (a > 0) {
      simd::projection().project(columns, projected, directions);
      for (Index k = 0; k < folds; ++k) fits[k].deflate(directions[k]);
    }
    for (Index k = 0; k < folds; ++k) fits[k].find_weights(directions[k], width);
    transpose(directions, weights);
    fill(projected, 0);
    simd::projection().weighted_sums(columns, weights, projected);
    for (Index k = 0; k < folds; ++k) {
      fits[k].add_component(projected.block(k, 0, 1, y.rows), noise_floor);
    }
  }
}

}  // namespace

Matrix pls_held_out(const Table& table, std::span<const Index> columns, const Partition& partition,
                    ConstView y, Index components) {
  const SharedMatrix all =
      table.derived("by columns", [&] { return by_columns(*table.values(), partition.order); });
  const simd::ListedRows listed{all->col_range(0, all->cols - 1), nullptr, columns.data(),
                                std::ssize(columns)};
  double noise_floor = 0;
  for (const Index j : columns) noise_floor += (*all)[j][all->cols - 1];

  Matrix out(y.rows, y.cols);
  const Index folds = std::ssize(partition.starts) - 1;
  for (Index k = 0; k < folds; k += kFoldsPerPass) {
    const auto starts =
        std::span(partition.starts).subspan(k, std::min(kFoldsPerPass, folds - k) + 1);
    predict_folds(listed, noise_floor, starts, y, std::min({components, listed.count, y.rows}),
                  out);
  }
  return out;
}

}  // namespace swarmfit
