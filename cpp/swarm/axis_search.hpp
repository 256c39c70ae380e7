#pragma once

#include "swarm/stepwise.hpp"

namespace swarmfit {

// A global search along every axis at once, for functions that are a sum over their variables. It
// first tests for that with one small batch, and finishes there if the function is not.
std::unique_ptr<Optimizer> make_axis_search(const Setup& setup, const Origin& origin);

}  // namespace swarmfit
