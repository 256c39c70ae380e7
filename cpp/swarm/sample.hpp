#pragma once

#include "swarm/stepwise.hpp"

namespace swarmfit {

// One batch: the Setup's starting points, and a Latin hypercube to make up `count`. Without
// starting points the first is near the middle of the box, where people tend to put their guess.
std::unique_ptr<Optimizer> make_sample(const Setup& setup, Index count);

}  // namespace swarmfit
