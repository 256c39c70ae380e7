#pragma once

#include "swarm/stepwise.hpp"

namespace swarmfit {

// One descent to a local minimum under the Setup's constraints. Time and memory grow with the
// square of the variables, and above kLargestFullCovariance of them it is not to be used.
std::unique_ptr<Optimizer> make_sqp(const Setup& setup, const Origin& origin);

}  // namespace swarmfit
