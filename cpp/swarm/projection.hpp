#pragma once

#include <span>

#include "base/matrix.hpp"

namespace swarmfit {

// Moves `point` to the nearest one with normals[i] . point <= limits[i] for every i, and gives each
// inequality's Lagrange multiplier. Normals have unit length, or are 0. Returns false if the
// inequalities have no point in common.
bool project(ConstView normals, std::span<const double> limits, std::span<double> point,
             std::span<double> multipliers);

}  // namespace swarmfit
