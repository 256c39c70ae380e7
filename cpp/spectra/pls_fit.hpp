// Partial least squares by the improved kernel algorithm (Dayal and MacGregor, 1997), which gives
// NIPALS's components without deflating X. X and Y are centred and not scaled.
#pragma once

#include <span>

#include "simd/projection.hpp"
#include "steps/settings.hpp"
#include "steps/targets.hpp"

namespace swarmfit {

// Rows with a center near their mean, so that any subset of them can be centred implicitly.
struct PlsData {
  ConstView rows;
  // Null if the rows already lie around the origin.
  const double* center;
  // A component whose scores' squares sum to less is rounding noise.
  double noise_floor;

  simd::ListedRows listed(std::span<const Index> list) const {
    return {rows, center, list.data(), std::ssize(list)};
  }
};

// A center for the rows: the mean of a few of them. A constant column gives exactly its value.
Matrix pls_center(ConstView rows);

double pls_noise_floor(ConstView rows, const double* center);
// The same, where the sum of the rows' squared distances from the center is known.
double pls_noise_floor(ConstView rows, const double* center, double spread);

// Each has a row a component. There are fewer than asked for once the data's rank is used up, and
// a single one of zeros if there is nothing to explain.
struct PlsFit {
  Matrix weights, rotations, loadings, y_loadings;
  // A column a training row.
  Matrix scores;
  // One row each: the training means, that of X less the data's center.
  Matrix mean, y_mean;
};

// `y` has a row for each of `train`, and so has `row_weights`, from relative_weights(), if any.
PlsFit fit_pls(const PlsData& data, std::span<const Index> train, ConstView y, Index components,
               std::span<const double> row_weights = {});

// For each row of scores, the sum of its squares under those weights.
Matrix score_squares(ConstView scores, std::span<const double> row_weights);

// The scores of other rows of the same data, a column for each.
Matrix pls_scores(const PlsFit& fit, const PlsData& data, std::span<const Index> rows);

// A row of coefficients a target.
Matrix pls_coefficients(const PlsFit& fit);

// The "targets" setting of a Step that can learn from either kind.
class TargetKind {
 public:
  explicit TargetKind(const Settings& settings)
      : classes_(settings.option("targets", {"classes", "numbers"}, "'auto'") == 0) {}
  explicit TargetKind(bool classes) : classes_(classes) {}

  bool classes() const { return classes_; }
  Matrix columns(const Targets& targets, Index rows) const {
    targets.require_rows(rows, classes_);
    return classes_ ? targets.indicators(0) : Matrix::copy_of(targets.numbers);
  }

 private:
  bool classes_;
};

}  // namespace swarmfit
