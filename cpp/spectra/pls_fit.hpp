// Partial least squares by the improved kernel algorithm (Dayal and MacGregor, 1997), which gives
// NIPALS's components without deflating X. X and Y are centred and not scaled.
#pragma once

#include <span>

#include "steps/settings.hpp"
#include "steps/targets.hpp"

namespace swarmfit {

// Rows shifted to lie around the origin, so that any subset of them can be centred implicitly.
struct PlsData {
  ConstView rows;
  // A component whose scores' squares sum to less is rounding noise.
  double noise_floor;
};

// The noise floor of `centered` rows from which `center` was taken.
double pls_noise_floor(ConstView centered, const double* center);

// Each has a row a component. There are fewer than asked for once the data's rank is used up, and
// a single one of zeros if there is nothing to explain.
struct PlsFit {
  Matrix weights, rotations, loadings, y_loadings;
  // A column a training row.
  Matrix scores;
  // One row each: the training means.
  Matrix mean, y_mean;
};

// `y` has a row for each of `train`.
PlsFit fit_pls(const PlsData& data, std::span<const Index> train, ConstView y, Index components);

// The scores of other rows of the same data, a row for each.
Matrix pls_scores(const PlsFit& fit, ConstView rows);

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
