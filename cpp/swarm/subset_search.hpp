#pragma once

#include "swarm/optimizer.hpp"

namespace swarmfit {

// Iterated local search for a space of nothing but subsets. It never finishes, and may repeat
// points, so it belongs inside without_repeats().
std::unique_ptr<Optimizer> make_subset_search(const Setup& setup);

}  // namespace swarmfit
