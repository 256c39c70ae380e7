#include "pareto/front.hpp"

#include "base/error.hpp"
#include "pareto/thinning.hpp"

namespace swarmfit {
namespace {

constexpr Index kFewestToSift = 256;

}  // namespace

double violation_of(const Outputs& outputs, const double* row) {
  if (!std::all_of(row, row + outputs.objectives, [](double x) { return std::isfinite(x); })) {
    return INFINITY;
  }
  return outputs.constraints() > 0 ? outputs.violation(row) : 0;
}

Front::Front(Index dim, const Outputs& outputs, Index capacity)
    : outputs_(outputs), width_(outputs.size() + dim), capacity_(capacity) {
  require(capacity > 0, "max_points must be positive, got ", capacity);
}

void Front::add(ConstView points, ConstView values) {
  for (Index i = 0; i < points.rows; ++i) {
    const double violation = violation_of(outputs_, values[i]);
    if (violation > 0 && violation >= least_violation_) continue;
    if (violation < least_violation_) rows_.clear(), sifted_ = 0;
    if (is_known_dominated(values[i])) continue;
    least_violation_ = violation;
    rows_.insert(rows_.end(), values[i], values[i] + values.cols);
    rows_.insert(rows_.end(), points[i], points[i] + points.cols);
  }
  if (held().rows < 2 * sifted_ + kFewestToSift) return;
  const Matrix best = take_rows(held(), best_rows());
  rows_.assign(best.data, best[best.rows]);
  sifted_ = best.rows;
}

// With two objectives, only the last sifted row that is no worse in the first need be looked at.
bool Front::is_known_dominated(const double* values) const {
  if (outputs_.objectives != 2 || sifted_ == 0) return false;
  const double* row = rows_.data();
  for (Index left = sifted_; left > 1; left -= left / 2) {
    row += (row[left / 2 * width_] <= values[0]) * (left / 2 * width_);
  }
  return row[0] <= values[0] && row[1] <= values[1];
}

RowNumbers Front::best_rows() const {
  const ConstView objectives = held().col_range(0, outputs_.objectives);
  RowNumbers best = non_dominated(objectives, all_rows(objectives));
  if (std::ssize(best) > capacity_) thin(objectives, best, capacity_, true);
  return best;
}

Front::Members Front::members() const {
  const Matrix best = take_rows(held(), best_rows());
  double largest = best.rows > 0 ? 0 : INFINITY;
  for (Index i = 0; i < best.rows; ++i) {
    largest = std::max(largest, outputs_.largest_violation(best[i]));
  }
  return {Matrix::copy_of(best.col_range(outputs_.size(), width_ - outputs_.size())),
          Matrix::copy_of(best.col_range(0, outputs_.objectives)), largest, least_violation_ == 0};
}

}  // namespace swarmfit
