#pragma once

#include "swarm/stepwise.hpp"

namespace swarmfit {

// Above this many variables a whole covariance takes longer to learn than a run lasts.
inline constexpr Index kLargestFullCovariance = 300;

// Hansen's default population.
inline Index usual_offspring(Index dim) { return 4 + Index(3 * std::log(dim)); }

// Restarts stop growing here, which bounds their memory.
inline Index most_offspring(Index dim) { return std::clamp<Index>((1 << 21) / dim, 64, 4096); }

// The population of one of BIPOP's small runs: mostly near the usual, up to half of the largest.
inline Index small_offspring(Index usual, Index largest, Random& random) {
  const double u = random.uniform();
  return usual * std::pow(std::max(1.0, 0.5 * largest / usual), u * u);
}

// One run of CMA-ES, to convergence.
std::unique_ptr<Optimizer> make_cmaes(const Setup& setup, const Origin& origin, Index offspring,
                                      bool diagonal);

}  // namespace swarmfit
