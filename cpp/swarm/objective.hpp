#pragma once

#include "swarm/scores.hpp"

namespace swarmfit {

// Anything that an optimiser can minimise. Lower is better; NaN ranks worst.
class Objective {
 public:
  virtual ~Objective() = default;

  // Fills a row of `values`, which is contiguous and has the columns of the run's Outputs, for each
  // row of `points`. Those are decoded: a Real or Integer dimension holds its value, and a Choice
  // the position of the chosen item. An objective spreads its own work over threads.
  virtual void evaluate(ConstView points, MatrixView values) = 0;
};

}  // namespace swarmfit
