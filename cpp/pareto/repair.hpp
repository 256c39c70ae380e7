#pragma once

#include "base/matrix.hpp"
#include "swarm/optimizer.hpp"

namespace swarmfit {

// Breeding almost never lands on an equality or on the edge of an inequality. So an infeasible
// child is moved to the nearest point that meets the linearised constraints, until it is feasible
// or stops improving. Slopes are handed on from the last success and kept up by Broyden's update,
// and measured only where that fails.
class Repair {
 public:
  Repair(const Space& space, const Outputs& outputs);

  // Takes points that it may change in place, and their values.
  void begin(MatrixView points, ConstView values);
  // What is to be evaluated next, which is nothing once all the points are dealt with.
  Rows wanted() const { return wanted_; }
  void tell(ConstView values);
  // The values of the points as they are now.
  ConstView values() const { return values_; }

 private:
  struct Job {
    Index row;
    Matrix slopes;  // Of each constraint, by each real variable's share of its range.
    int steps_left, measurements_left;
    int poor_steps = 0;  // Since the slopes were measured.
    bool measures = false;
  };

  void plan();
  bool step(const Job& job, double* trial) const;
  double probe_step(const Job& job, Index k) const;
  void measure(Job& job, ConstView values) const;
  // Returns whether the job goes on.
  bool learn(Job& job, const double* trial, const double* values);

  const Outputs outputs_;
  std::vector<Index> reals_;
  std::vector<double> lows_, highs_;
  Matrix last_slopes_;
  MatrixView points_;
  Matrix values_, trials_;
  std::vector<Job> jobs_;
  std::vector<const double*> wanted_;
};

}  // namespace swarmfit
