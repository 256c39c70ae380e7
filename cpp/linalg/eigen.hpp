// Right singular vectors of a few rows. Their signs give a positive weight to the first of the
// rows that count most. The matrices are so small that a LAPACK call would cost more than the work.
#pragma once

#include "base/matrix.hpp"

namespace swarmfit {

// Finds the unit combination of some rows that is longest: their first right singular vector.
class DominantDirection {
 public:
  // The rows must outlive this, and change only through subtract().
  explicit DominantDirection(MatrixView rows);

  // Writes that vector, times its singular value, to `out` and returns its squared length.
  double find(double* out);
  // rows[i] -= weights[i] * direction
  void subtract(const double* weights, const double* direction);

 private:
  double update_gram();

  MatrixView rows_;
  Matrix gram_, power_, square_;
  // The trace of gram_ when it was last computed from the rows, or 0 if it is out of date.
  double computed_trace_ = 0;
};

// Writes the leading vectors as rows of `out`, each times its singular value, and returns how many:
// at least one, and none so much weaker than the first that squaring would have blurred it.
Index leading_directions(ConstView rows, MatrixView out);

}  // namespace swarmfit
