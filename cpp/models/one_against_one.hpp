// Many classes from a two-class SVM for each pair: (0, 1), (0, 2), ... A positive decision is a
// vote for the first of the pair.
#pragma once

#include <functional>

#include "models/smo.hpp"
#include "steps/targets.hpp"

namespace swarmfit {

// The kernel among the listed training rows. The list outlives the result.
using KernelAmong = std::function<KernelRows(const std::vector<Index>& rows)>;

struct PairMachines {
  // Row r, column i: training row i's coefficient against the r-th of the other classes.
  Matrix coefficients;
  // One entry a pair. Temperatures are there only if asked for.
  Matrix biases, steps, temperatures;
};

// An earlier solution for the same classes.
struct WarmStart {
  Matrix coefficients;
  const double* biases;
  const double* temperatures;
  // For each class, whether its rows are others than they were.
  std::vector<char> changed;
};

PairMachines train_pairs(const Targets& targets, std::span<const double> costs,
                         const KernelAmong& kernel_among, SmoLimits limits, bool calibrate,
                         const WarmStart* start = nullptr);

// The support vectors, class after class, and where each class starts.
struct SupportVectors {
  std::vector<Index> rows, starts = {0};
  Matrix coefficients;

  SupportVectors(ConstView all, const Targets& targets);
};

// Each pair's sum, from each class's sums of coefficient times kernel: classes - 1 columns
// for the first class, then as many for the second.
Matrix pair_sums(ConstView class_sums, Index classes);

// Each class's votes, plus less than a third of a vote of confidence that settles ties. With two
// classes, the decision and its negative.
void count_votes(ConstView decisions, MatrixView scores);

// Probabilities that agree best with the pairs' own (Wu, Lin and Weng, 2004, second method).
void couple_probabilities(ConstView decisions, const double* temperatures,
                          MatrixView probabilities);

}  // namespace swarmfit
