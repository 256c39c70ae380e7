#pragma once

#include "steps/targets.hpp"

namespace swarmfit {

// A GRNN's prediction of each row from all the others.
class GrnnLeaveOneOut {
 public:
  GrnnLeaveOneOut(ConstView x, const Targets& targets, bool classifies);

  // The mean squared error for each row of `spreads`, which holds one spread or one a feature. If
  // given, `predictions` gets a row of x's predictions after another, for one spread after another.
  std::vector<double> errors(ConstView spreads, Matrix* predictions = nullptr) const;

 private:
  ConstView x_;
  const Targets& targets_;
  bool classifies_;
  std::vector<Index> order_;
};

}  // namespace swarmfit
