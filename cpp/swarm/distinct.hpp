#pragma once

#include "swarm/optimizer.hpp"

namespace swarmfit {

// Whether no variable is both real and free, so that the points can be counted.
bool is_countable(const Space& space);

// Wraps a method on such a space so that no point is proposed twice: repeats are answered from
// memory, and new neighbours of theirs fill the batch.
std::unique_ptr<Optimizer> without_repeats(const Setup& setup, std::unique_ptr<Optimizer> method);

}  // namespace swarmfit
