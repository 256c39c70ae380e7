// Distances and Gaussian weights for a block of training rows (down) and a panel of queries
// (across).
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// What some training rows add to a set of sums: the weight times each target to the first sums, and
// the weight itself to the sum that the row's slot names.
template <class T>
struct Terms {
  View<const T> targets;
  const Index* slots;
};

template <class T>
struct WeightKernels {
  // The queries that fill a register tile.
  Index panel;
  // Squared distances from `rows` to the columns of `queries`. Given the rows' squared `norms`, it
  // uses dot products and leaves out each query's own norm.
  void (*measure)(View<const T> rows, const T* norms, View<const T> queries, View<T> out);
  // Adds the terms, of one slot, with weights 2^(rate * (least - distance)). `least` is each
  // query's least distance so far; when it falls, the sums are rescaled. Overwrites the distances.
  void (*absorb)(View<T> distances, Terms<T> terms, T rate, T* least, View<T> sums);
};

// Rows of a leave-one-out, each with its sums: slot after slot, and in a slot one for each rate.
struct PairSide {
  Terms<double> terms;
  MatrixView sums;
};

struct GrnnKernels {
  WeightKernels<double> doubles;
  WeightKernels<float> floats;
  Index double_lanes;
  // Adds each pair to both of its sides, with weights 2^(rate * -distance). Row i is paired with
  // the columns from i + skew on, of at most one panel. The rates fill whole vectors.
  void (*absorb_pairs)(ConstView distances, Index skew, ConstView rates, PairSide down,
                       PairSide across);
};

SWARMFIT_KERNEL_TABLE(GrnnKernels, grnn)

}  // namespace swarmfit::simd
