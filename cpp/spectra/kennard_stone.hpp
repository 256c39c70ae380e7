#pragma once

#include <vector>

#include "base/matrix.hpp"

namespace swarmfit {

// The two rows farthest apart, then each time the row farthest from all chosen so far (Kennard and
// Stone, 1969). Ties go to the earlier row. Memory is linear in the rows.
std::vector<Index> kennard_stone(ConstView x, Index count);

}  // namespace swarmfit
