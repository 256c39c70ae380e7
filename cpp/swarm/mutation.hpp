#pragma once

#include "swarm/stepwise.hpp"

namespace swarmfit {

// A (1 + lambda) evolutionary algorithm that changes a few variables at a time, by steps of any
// size. It needs no slope and no order among a variable's values, so it suits discrete spaces.
std::unique_ptr<Optimizer> make_mutation(const Setup& setup, const Origin& origin);

}  // namespace swarmfit
