// The classic test functions. Each has the least value 0.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// values[i] = f(rows[i] - shift)
struct FunctionBatch {
  const double* const* rows;
  Index count;
  Index dim;
  const double* shift;
  const double* weights;
  double* values;
};

struct Formula {
  const char* name;
  double half_width;  // The usual box is this far from the origin in each coordinate.
  double optimum;     // Every coordinate of the unshifted optimum.
  void (*evaluate)(const FunctionBatch&);
  double (*weight)(Index coordinate, Index dim) = nullptr;
  Index least_dim = 1;
};

struct Formulas {
  const Formula* items;
  Index count;
};

SWARMFIT_KERNEL_TABLE(Formulas, formulas)

}  // namespace swarmfit::simd
