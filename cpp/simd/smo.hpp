// The steps of sequential minimal optimisation, the kernel rows that they ask for, and the vote.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Arrays have `size` entries, a multiple of kSmoPadding; the spare ones are blocked both ways.
inline constexpr Index kSmoPadding = 8;
// Points are stored in panels of this many, one coordinate after another.
inline constexpr Index kPanelPoints = 64;

struct SmoProblem {
  Index size;
  double* coefficients;
  double* gradient;
  // 0 where a coefficient can still rise (or fall), and infinity where it is at that bound.
  double* rise_block;
  double* fall_block;
  // A coefficient lies between 0 and this.
  double* bounds;
  const double* diagonal;
  double least_curvature;
  // The kernel's rows, or null where load() must supply one. It leaves the row `kept` in place.
  const double* const* rows;
  const double* (*load)(void* source, Index row, Index kept);
  void* source;
};

struct SmoProgress {
  Index steps;
  // The largest gradient that can rise, and the least that can fall.
  double top, bottom;
};

struct SmoKernels {
  // Takes steps until top - bottom is within `tolerance`, but at most `most`.
  SmoProgress (*advance)(const SmoProblem&, double tolerance, Index most);
  // One point's squared distances, or dot products, with all `size` of the points in `panels`.
  void (*compare)(const double* panels, Index size, Index width, Index point, bool distances,
                  double* out);
  // Adds to each class the pairs that it wins, and the sum of the decisions in its favour.
  void (*tally)(const double* decisions, Index classes, double* votes, double* confidence);
};

SWARMFIT_KERNEL_TABLE(SmoKernels, smo)

}  // namespace swarmfit::simd
