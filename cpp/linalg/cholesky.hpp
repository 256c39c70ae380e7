// A "system" is [A | B]: the upper triangle of a symmetric positive definite A, with right-hand
// sides in the columns after it. Entries below the diagonal are scratch space.
#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// Room for a system, with a stride that keeps its columns from sharing cache sets.
Matrix make_system(Index size, Index right_sides);

// Eliminates the first `pivots` unknowns in place, which leaves the system of the others in the
// remaining rows. Throws NumericalFailure at a pivot that is not above `least_pivot`.
void eliminate(MatrixView system, Index pivots, double least_pivot);

// Eliminates from new right-hand sides, written into a wholly eliminated system.
void forward_substitute(MatrixView system);

// The solutions of a wholly eliminated system, one row for each right-hand side.
Matrix back_substitute(ConstView system);

// The last `count` entries on the diagonal of inverse(A), from a wholly eliminated system.
std::vector<double> inverse_diagonal_tail(ConstView system, Index count);

// A multiple of every strip width.
inline constexpr Index kPanelTaskColumns = 240;

// out += sign * panel' * panel, on and above the diagonal, for `depth` rows packed into strips.
void add_panel_square(MatrixView out, const double* strips, Index depth, double sign);

// Rows with the dot products in the upper triangle of `gram`, which is overwritten. They are only
// as wide as its rank. Taken in `order`, they are lower triangular.
Matrix gram_root(MatrixView gram, std::vector<Index>* order = nullptr);

}  // namespace swarmfit
