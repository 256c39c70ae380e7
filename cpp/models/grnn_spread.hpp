// Choosing a GRNN's spread. It knows the model only by the errors of candidate spreads.
#pragma once

#include <functional>

#include "base/matrix.hpp"
#include "swarm/run.hpp"

namespace swarmfit {

// The error of each row of candidates; a row holds one spread, or one a feature.
using SpreadErrors = std::function<std::vector<double>(ConstView candidates)>;

struct ChosenSpread {
  std::vector<double> spread;
  double error;
};

// A coarse geometric grid over the distances in x, then a fine one around its best.
ChosenSpread choose_spread(ConstView x, const SpreadErrors& errors);

// A swarm, started from the best common multiple of the features' standard deviations.
ChosenSpread choose_feature_spreads(ConstView x, const SpreadErrors& errors, RunSettings settings);

}  // namespace swarmfit
