// Pieces of A = U'U on the upper triangle of a row-major matrix. U's diagonal is stored as its
// reciprocal. Entries below the diagonal are scratch space.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Every level's strip width divides this.
inline constexpr Index kStripMultiple = 24;

struct CholeskyKernels {
  // The columns of a strip, whose rows lie one after another.
  Index strip;
  // Turns the first `pivots` rows into rows of U, and the others into the Schur complement.
  // Returns false at a pivot that is not above `least_pivot`.
  bool (*eliminate)(MatrixView system, Index pivots, double least_pivot);
  // right = inverse(U') * right
  void (*forward_solve)(ConstView factor, MatrixView right);
  // Copies rows of U into strips, taking rows * round_up(cols, kStripMultiple) numbers at most.
  void (*pack)(ConstView panel, double* strips);
  // trailing += sign * panel' * panel in columns [first, first + count), from the packed panel.
  void (*update)(MatrixView trailing, const double* strips, Index depth, Index first, Index count,
                 double sign);
};

SWARMFIT_KERNEL_TABLE(CholeskyKernels, cholesky)

}  // namespace swarmfit::simd
