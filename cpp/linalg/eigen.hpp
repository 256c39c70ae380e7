#pragma once

#include "base/matrix.hpp"

namespace swarmfit {

// Finds the unit combination of some rows that is longest: their first right singular vector.
class DominantDirection {
 public:
  explicit DominantDirection(Index rows) : power_(rows, rows), square_(rows, rows) {}

  // Writes that vector, times its singular value, to `out` and returns its squared length. The
  // sign gives a positive weight to the first of the rows that count most.
  double find(ConstView rows, double* out);

 private:
  Matrix power_, square_;
};

}  // namespace swarmfit
