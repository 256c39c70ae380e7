#pragma once

#include <vector>

#include "swarm/archive.hpp"

namespace swarmfit {

// The shape of CMA-ES's distribution: a whole matrix with its Cholesky factor, or only a diagonal,
// whose time and memory are linear in the dimension. It starts as the identity.
class Covariance {
 public:
  Covariance(Index dim, bool diagonal);

  // Turns rows of standard normal numbers into steps of this shape, as of the last factorise().
  void shape(ConstView normals, MatrixView steps) const;
  // C = decay C + the sum over i of weights[i] steps[i]' steps[i]. Overwrites `work`.
  void update(double decay, ConstView steps, const double* weights, MatrixView work);
  // Returns false if the matrix is no longer positive definite in double precision.
  bool factorise();

  // The root of each entry on the diagonal, as of the last factorise().
  const std::vector<double>& deviations() const { return deviations_; }
  void exchange(Archive& archive) { archive(matrix_, factor_, gain_, deviations_); }

 private:
  const bool diagonal_;
  // C is gain_ times this, so that a decay need not pass over it. Only the upper triangle is kept.
  const Matrix matrix_;
  double gain_ = 1;
  const Matrix factor_;  // Upper triangular, with C = U'U.
  std::vector<double> deviations_;
};

}  // namespace swarmfit
