#include "spectra/pls_folds.hpp"

#include <cmath>

#include "base/error.hpp"
#include "base/pool.hpp"
#include "linalg/eigen.hpp"
#include "linalg/products.hpp"
#include "linalg/statistics.hpp"
#include "simd/gather.hpp"
#include "simd/product.hpp"
#include "simd/rows.hpp"
#include "spectra/pls_fit.hpp"

namespace swarmfit {
namespace {

constexpr Index kFoldsPerPass = 5;

// Measures of each column that follow its values.
enum Measure { kSpread, kNoiseFloor, kMeasures };

// A row for each column of x: its values less the center, zeros up to a whole number of vectors,
// and its measures.
Matrix by_columns(ConstView x, const Matrix& center) {
  const Index width = round_up(x.rows, 8);
  Matrix columns = Matrix::padded(x.cols, width + kMeasures);
  simd::gather().doubles(x.data, 1, x.stride, columns.col_range(0, x.rows));
  fill(columns.col_range(x.rows, width - x.rows), 0);
  for (Index j = 0; j < x.cols; ++j) {
    simd::rows().shift_scale(columns[j], x.rows, center.data[j], 1, columns[j]);
    double* measures = columns[j] + width;
    measures[kSpread] = simd::rows().squares_about(columns[j], x.rows, 0);
    measures[kNoiseFloor] = pls_noise_floor(x.col_range(j, 1), center.data + j, measures[kSpread]);
  }
  return columns;
}

simd::ListedRows listed(ConstView all, std::span<const Index> columns) {
  return {all.col_range(0, all.cols - kMeasures), nullptr, columns.data(), std::ssize(columns)};
}

double total(ConstView all, std::span<const Index> columns, Measure measure) {
  double sum = 0;
  for (const Index j : columns) sum += all[j][all.cols - kMeasures + measure];
  return sum;
}

// Multiplies by X X' of a subset, as that of the reference and the few columns that differ.
class RowProducts {
 public:
  RowProducts(const ColumnSubset& subset, ConstView all) : subset_(subset), all_(all) {
    std::ranges::set_difference(subset.columns, subset.reference, std::back_inserter(changed_));
    added_ = std::ssize(changed_);
    std::ranges::set_difference(subset.reference, subset.columns, std::back_inserter(changed_));
  }

  // Against two passes over the subset's own columns.
  bool saves_time() const {
    return all_.cols + 2 * std::ssize(changed_) < 3 * std::ssize(subset_.columns) / 2;
  }
  // Products carry half the digits of the rows: below this, v X X' v / v v keeps fewer than six.
  double least_quotient() const {
    return 1e-10 * (total(all_, subset_.reference, kSpread) + total(all_, changed_, kSpread));
  }

  void multiply(ConstView vectors, MatrixView out) {
    if (!gram_)
      gram_ = subset_.table.derived(
          "reference", [&] { return reference_gram(); }, Table::Life::candidate);
    simd::product().multiply({out, vectors, *gram_});
    const simd::ListedRows changed = listed(all_, changed_);
    const Matrix weights(vectors.rows, changed.count);
    simd::projection().project(changed, vectors, weights);
    for (Index k = 0; k < weights.rows; ++k) {
      for (Index j = added_; j < weights.cols; ++j) weights[k][j] = -weights[k][j];
    }
    simd::projection().weighted_sums(changed, transposed(weights), out);
  }

 private:
  Matrix reference_gram() const {
    ConstView columns = listed(all_, {}).x;
    Matrix taken;
    if (std::ssize(subset_.reference) < columns.rows)
      columns = taken = take_rows(columns, subset_.reference);
    Matrix gram = Matrix::padded(columns.cols, columns.cols);
    for (Index top = 0; top < gram.rows; top += 64) {
      checkpoint();
      const Index count = std::min<Index>(64, gram.rows - top);
      simd::product().multiply({gram.block(top, top, count, gram.cols - top),
                                columns.col_range(top, count),
                                columns.col_range(top, gram.cols - top), true});
    }
    mirror_upper(gram);
    return gram;
  }

  const ColumnSubset& subset_;
  ConstView all_;
  std::vector<Index> changed_;  // First those that the reference lacks.
  Index added_;
  SharedMatrix gram_;
};

// One fold's fit. Its vectors span all rows, of which it learns from those outside the fold.
class FoldFit {
 public:
  // `out` gets the predictions for the fold's rows. If it is several times as wide as y, each
  // component adds its share to a block of its own.
  FoldFit(ConstView y, Index first, MatrixView out, Index components)
      : rows_(y.rows),
        first_(first),
        out_(out),
        residuals_(transposed(y)),
        scores_(Matrix::padded(std::min(components, std::max<Index>(trained() - 1, 1)), rows_)),
        duals_(Matrix::padded(scores_.rows, rows_)),
        overlaps_(1, scores_.rows),
        y_loadings_(1, y.cols) {
    fill(out_, 0);
    for (Index c = 0; c < y.cols; ++c) {
      const double mean = center(residuals_[c]);
      zero_fold(residuals_[c]);
      fill(out_.col_range(c, 1), mean);
    }
  }

  ConstView residuals() const { return residuals_; }

  // Y' times the last component's scores.
  const double* y_loadings() const { return y_loadings_.data; }
  bool done() const { return done_ || count_ == scores_.rows; }
  void stop() { done_ = true; }

  // Takes X times the weights, and leaves there what X' turns into the loadings.
  void add_component(MatrixView projected, double noise_floor) {
    if (done()) return;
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
    const Index targets = residuals_.rows, block = std::min(count_ * targets, out_.cols - targets);
    for (Index c = 0; c < targets; ++c) {
      y_loadings_.data[c] = rows.dot_about(projected.data, rows_, 0, residuals_[c]);
      const double slope = y_loadings_.data[c] / squares;
      rows.add_scaled(residuals_[c], projected.data, rows_, -slope, residuals_[c]);
      for (Index i = 0; i < out_.rows; ++i) out_[i][block + c] += slope * scores[first_ + i];
    }
    rows.shift_scale(projected.data, rows_, 0, 1 / squares, projected.data);
    copy(projected, duals_.row_range(count_++, 1));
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
  // A dual is a component's training scores over their sum of squares.
  Matrix residuals_, scores_, duals_, overlaps_, y_loadings_;
  Index count_ = 0;
  bool done_ = false;
};

// The folds that begin at `starts`, whose last entry is the end of the last one.
std::vector<FoldFit> start_fits(std::span<const Index> starts, ConstView y, Index components,
                                MatrixView out) {
  std::vector<FoldFit> fits;
  for (Index k = 0; k + 1 < std::ssize(starts); ++k) {
    fits.emplace_back(y, starts[k], out.row_range(starts[k], starts[k + 1] - starts[k]),
                      components);
  }
  return fits;
}

Matrix stacked_residuals(std::span<const FoldFit> fits, Index width) {
  const Index targets = fits[0].residuals().rows;
  Matrix stacked = Matrix::filled(std::ssize(fits) * targets, width, 0);
  for (Index k = 0; k < std::ssize(fits); ++k) {
    copy(fits[k].residuals(), stacked.row_range(k * targets, targets));
  }
  return stacked;
}

// As fit_pls does: the weights come from Y'X, which each component's loadings deflate.
void fit_by_columns(std::vector<FoldFit> fits, const simd::ListedRows& columns,
                    double noise_floor) {
  const Index folds = std::ssize(fits), width = columns.count;
  const Index targets = fits[0].residuals().rows, rows = fits[0].residuals().cols;
  const Matrix cross = Matrix::padded(folds * targets, width);
  simd::projection().project(columns, stacked_residuals(fits, columns.x.cols), cross);
  std::vector<DominantDirection> dominant;
  for (Index k = 0; k < folds; ++k) dominant.emplace_back(cross.row_range(k * targets, targets));

  const Matrix directions = Matrix::filled(folds, round_up(width, 8), 0), weights(width, folds);
  const Matrix projected = Matrix::padded(folds, columns.x.cols);
  std::vector<double> first_strengths;
  while (true) {
    checkpoint();
    for (Index k = 0; k < folds; ++k) {
      const double strength = fits[k].done() ? 0 : dominant[k].find(directions[k]);
      if (!std::isfinite(strength)) throw NumericalFailure("X and y are too large");
      if (k == std::ssize(first_strengths)) first_strengths.push_back(strength);
      if (strength <= 1e-30 * first_strengths[k]) fits[k].stop();
      const double scale = fits[k].done() ? 0 : 1 / std::sqrt(strength);
      for (Index j = 0; j < width; ++j) weights[j][k] = scale * directions[k][j];
    }
    fill(projected, 0);
    simd::projection().weighted_sums(columns, weights, projected);
    for (Index k = 0; k < folds; ++k)
      fits[k].add_component(projected.block(k, 0, 1, rows), noise_floor);
    if (std::ranges::all_of(fits, &FoldFit::done)) return;
    simd::projection().project(columns, projected, directions);
    for (Index k = 0; k < folds; ++k) {
      if (!fits[k].done()) dominant[k].subtract(fits[k].y_loadings(), directions[k]);
    }
  }
}

// With one target, X times the weights is X X' times the residuals. Gives up, and returns false,
// at a component too weak for that.
bool fit_by_products(std::vector<FoldFit> fits, RowProducts& products, double noise_floor) {
  const auto& kernels = simd::rows();
  const Index rows = fits[0].residuals().cols;
  const Matrix projected = Matrix::padded(std::ssize(fits), round_up(rows, 8));
  const double least_quotient = products.least_quotient();
  while (!std::ranges::all_of(fits, &FoldFit::done)) {
    checkpoint();
    const Matrix residuals = stacked_residuals(fits, projected.cols);
    products.multiply(residuals, projected);
    for (Index k = 0; k < std::ssize(fits); ++k) {
      if (fits[k].done()) continue;
      const double strength = kernels.dot_about(residuals[k], rows, 0, projected[k]);
      const double least = least_quotient * kernels.squares_about(residuals[k], rows, 0);
      if (!(std::isfinite(strength) && strength > least)) return false;
      kernels.shift_scale(projected[k], rows, 0, 1 / std::sqrt(strength), projected[k]);
      fits[k].add_component(projected.block(k, 0, 1, rows), noise_floor);
    }
  }
  return true;
}

// `all` is from by_columns(), with the rows fold after fold.
void fit_folds(const ColumnSubset& subset, ConstView all, std::span<const Index> starts,
               ConstView y, Index components, bool by_products, MatrixView out) {
  const double noise_floor = total(all, subset.columns, kNoiseFloor);
  components = std::min(components, std::ssize(subset.columns));
  parallel_ranges(std::ssize(starts) - 1, kFoldsPerPass, [&](Index first, Index count) {
    const auto fits = [&] {
      return start_fits(starts.subspan(first, count + 1), y, components, out);
    };
    if (by_products && y.cols == 1) {
      RowProducts products(subset, all);
      if (products.saves_time() && fit_by_products(fits(), products, noise_floor)) return;
    }
    fit_by_columns(fits(), listed(all, subset.columns), noise_floor);
  });
}

}  // namespace

Matrix pls_held_out(const ColumnSubset& subset, const Partition& partition, ConstView y,
                    Index components) {
  const SharedMatrix all = subset.table.derived("by columns", [&] {
    const SharedMatrix x = subset.table.values();
    return by_columns(take_rows(*x, partition.order), pls_center(*x));
  });
  Matrix out(y.rows, y.cols);
  fit_folds(subset, *all, partition.starts, y, components, true, out);
  return out;
}

Matrix pls_held_out_by_components(ConstView x, ConstView y, std::span<const Index> starts,
                                  Index components) {
  require(x.cols > 0 && y.cols > 0 && y.rows == x.rows, "X and y must have the same rows");
  require(components > 0 && components <= x.cols, "components must be from 1 to ", x.cols);
  require(starts.size() > 2 && starts.front() == 0 && starts.back() == x.rows &&
              std::ranges::adjacent_find(starts, std::greater_equal()) == starts.end(),
          "starts must rise from 0 to the number of rows, through at least two folds");
  // No other subset shares the rows' products here, so these folds alone must repay them.
  const double passes = (std::ssize(starts) - 1.0) * components;
  const bool by_products = x.rows * (x.cols / 2 + passes) < 2 * passes * x.cols;
  Cache cache;
  const Table products = Table(cache, nullptr).using_scratch(cache);
  const std::vector<Index> columns = index_range(x.cols);
  Matrix out(y.rows, components * y.cols);
  fit_folds({products, columns, columns}, by_columns(x, pls_center(x)), starts, y, components,
            by_products, out);
  for (Index i = 0; i < out.rows; ++i) {
    for (Index j = y.cols; j < out.cols; ++j) out[i][j] += out[i][j - y.cols];
  }
  return out;
}

}  // namespace swarmfit
