// Moves on the subsets of a space, in search coordinates. All keep each subset's size in its range.
#pragma once

#include "base/random.hpp"
#include "swarm/space.hpp"

namespace swarmfit {

// Flips bit j. Where the size would leave its range, a random bit flips the other way.
void flip_bit(const Space& space, Index j, double* point, Random& random);

// The S-shaped transfer rule that makes a swarm binary. With a move's result x scaled to [0, 1],
// each bit is set with probability 1 / (1 + exp(-10 (x - 0.5))), and becomes the new position.
void transfer_to_bits(const Space& space, double* point, Random& random);

}  // namespace swarmfit
