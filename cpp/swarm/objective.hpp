#pragma once

#include <span>

#include "base/view.hpp"

namespace swarmfit {

// Anything that an optimiser can minimise. Lower is better; NaN ranks worst.
class Objective {
 public:
  virtual ~Objective() = default;

  // Scores each row of `points`. Rows are decoded: a Real or Integer dimension holds its value,
  // and a Choice the position of the chosen item. An objective spreads its own work over threads.
  virtual void evaluate(ConstView points, std::span<double> values) = 0;
};

}  // namespace swarmfit
