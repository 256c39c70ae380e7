#pragma once

#include "swarm/optimizer.hpp"

namespace swarmfit {

// Whether no variable is both real and free, so that the points can be counted.
bool is_countable(const Space& space);

// Wraps a method on such a space so that no point is proposed twice: repeats are answered from
// memory, and new neighbours of theirs fill the batch.
std::unique_ptr<Optimizer> without_repeats(const Setup& setup, std::unique_ptr<Optimizer> method);
// The same for any method on such a space with a Subset, where all would repeat themselves often.
// On other spaces the method comes back as it is.
std::unique_ptr<Optimizer> without_repeated_subsets(const Setup& setup,
                                                    std::unique_ptr<Optimizer> method);

}  // namespace swarmfit
