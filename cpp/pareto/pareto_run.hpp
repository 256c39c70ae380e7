#pragma once

#include "pareto/front.hpp"
#include "swarm/run.hpp"

namespace swarmfit {

// A Run for several objectives, with the archive of all that it evaluates. Its methods are not in
// the registry, since they are of no use to minimize.
class ParetoRun {
 public:
  ParetoRun(const Space& space, const RunSettings& settings, Index max_points);

  // As in Run.
  void advance(Objective& objective, double pause_after);

  const Run& run() const { return run_; }
  const Front& front() const { return front_; }

 private:
  Run run_;
  Front front_;
};

}  // namespace swarmfit
