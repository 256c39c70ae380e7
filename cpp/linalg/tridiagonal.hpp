// A symmetric matrix as A = Q T Q', with Q orthogonal and T tridiagonal. Then A + s I is
// Q (T + s I) Q', so this one reduction serves every shift s, as the eigenvectors would, for a
// fraction of their cost.
#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

class Tridiagonal {
 public:
  // Room for A, of which the caller fills the upper triangle.
  static Matrix room(Index size);
  explicit Tridiagonal(Matrix filled_room);

  // A row for each of T's: its entry on the diagonal, and the one to the right of that.
  const Matrix& diagonals() const { return diagonals_; }
  // columns = Q' * columns
  void turn(MatrixView columns) const;
  // Q'
  Matrix basis() const;

 private:
  class Block;

  // Q is the product of I - u'u over these rows u.
  Matrix reflectors_;
  Matrix diagonals_;
};

// The Cholesky factor L of T + shift * I. With S = inverse(L) * Q', inverse(A + shift * I) is S'S.
class ShiftedFactor {
 public:
  // For a positive semidefinite A. Throws NumericalFailure if the shift is lost in rounding.
  ShiftedFactor(ConstView diagonals, double shift);

  // Writes inverse(L) * right, and returns the squared length of each of its columns.
  Matrix forward_solve(ConstView right, MatrixView out) const;

 private:
  std::vector<double> beside_, inverse_diagonal_;
};

}  // namespace swarmfit
