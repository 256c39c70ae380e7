// What an objective returns for a batch, and the one order that all methods compare points by.
#pragma once

#include <span>

#include "base/view.hpp"

namespace swarmfit {

// The columns of a point's values: objectives, then inequalities (met at 0 and below), then
// equalities (met at 0).
struct Outputs {
  Index objectives = 1;
  Index inequalities = 0;
  Index equalities = 0;
  double tolerance = 1e-8;  // The violation that a feasible point may have in each constraint.

  Index constraints() const { return inequalities + equalities; }
  Index size() const { return objectives + constraints(); }

  // How far a row is from meeting its worst constraint. NaN is infinitely far.
  double largest_violation(const double* row) const;
  // The sum over its constraints, or 0 if the row is feasible.
  double violation(const double* row) const;
};

// A number whose order is that of the feasibility rules (Deb 2000): feasible points by their value,
// then the others by their violation. So the comparator is `<`, which the SIMD kernels have too.
double key_of(double value, double violation);
// The value in a feasible point's key, and infinity for any other.
double value_in(double key);

// A batch as a method is told it. Objectives are to be minimised, and finite or +infinity.
struct Scores {
  ConstView values;  // A row for each point.
  // Each point's key, from its first objective. Without constraints it is that objective itself.
  std::span<const double> keys;

  Index size() const { return values.rows; }
};

}  // namespace swarmfit
