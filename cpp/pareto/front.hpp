#pragma once

#include <cmath>

#include "base/matrix.hpp"
#include "pareto/dominance.hpp"
#include "swarm/scores.hpp"

namespace swarmfit {

// As Outputs::violation, but infinite if an objective is not finite.
double violation_of(const Outputs& outputs, const double* row);

// The archive of a run: every feasible point that no other dominates, thinned to `capacity`.
class Front {
 public:
  Front(Index dim, const Outputs& outputs, Index capacity);

  void add(ConstView points, ConstView values);

  struct Members {
    Matrix points, objectives;  // In order of the first objective.
    double largest_violation;
    bool feasible;
  };
  // With no feasible point it is the least infeasible one, and with no finite point it is empty.
  Members members() const;

 private:
  ConstView held() const { return {rows_.data(), std::ssize(rows_) / width_, width_}; }
  bool is_known_dominated(const double* values) const;
  RowNumbers best_rows() const;

  const Outputs outputs_;
  const Index width_, capacity_;
  // A point's values, then the point. Sifting many at once costs less than one at a time.
  std::vector<double> rows_;
  Index sifted_ = 0;  // These come first, in order.
  double least_violation_ = INFINITY;
};

}  // namespace swarmfit
