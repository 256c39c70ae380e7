// Probabilities from class scores, by a softmax with one fitted temperature. Unlike a sigmoid for
// each class, it can never change which class wins.
#pragma once

#include <span>

#include "base/matrix.hpp"

namespace swarmfit {

// The temperature under which held-out `scores` explain `labels` best.
double fit_temperature(ConstView scores, std::span<const Index> labels,
                       std::span<const double> row_weights = {});

// Turns each row of scores into probabilities, whose first largest is the scores' first largest.
void softmax(MatrixView scores, double temperature);

}  // namespace swarmfit
