#pragma once

#include <cmath>
#include <stdexcept>
#include <vector>

#include "swarm/objective.hpp"

namespace swarmfit {

// A C function of one point, such as numba compiles. It times its calls, and uses threads only
// for batches slow enough to repay them. One run at a time may use it.
class CompiledObjective final : public Objective {
 public:
  // The signature of SciPy's integrands.
  using Function = double (*)(int dim, double* point, void* data);
  // The same, but it writes `count` values and returns 0, or returns something else if it failed.
  using CheckedFunction = int (*)(int dim, double* point, void* data, int count, double* values);

  // No two calls of `exclusive` functions overlap in this process, even from different runs.
  CompiledObjective(Function function, void* data, bool exclusive = false)
      : function_(function), data_(data), exclusive_(exclusive) {}
  CompiledObjective(CheckedFunction function, void* data, bool exclusive = false)
      : checked_(function), data_(data), exclusive_(exclusive) {}

  void evaluate(ConstView points, MatrixView values) override;

  // The point at which evaluate() threw, or nothing.
  const std::vector<double>& failed_point() const { return failed_point_; }

 private:
  bool call(double* point, Index dim, std::span<double> values) const;

  Function function_ = nullptr;
  CheckedFunction checked_ = nullptr;
  void* data_;
  bool exclusive_;
  double seconds_per_point_ = INFINITY;
  std::vector<double> failed_point_;
};

}  // namespace swarmfit
