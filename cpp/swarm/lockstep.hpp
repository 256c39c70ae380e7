#pragma once

#include "swarm/run.hpp"

namespace swarmfit {

// Advances several runs with their batches joined into one, which keeps threads or a GPU busy when
// each batch is small. Each run visits the points it would visit alone. It returns when all have
// stopped, or after the batch in which `pause_after` seconds have passed.
void advance_together(std::span<Run* const> runs, Objective& objective, double pause_after);

}  // namespace swarmfit
