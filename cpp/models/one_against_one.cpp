#include "models/one_against_one.hpp"

#include <cmath>

#include "base/pool.hpp"
#include "linalg/cholesky.hpp"
#include "models/class_members.hpp"
#include "models/softmax.hpp"
#include "simd/rows.hpp"
#include "simd/smo.hpp"

namespace swarmfit {
namespace {

template <class Visit>
void for_each_pair(Index classes, const Visit& visit) {
  for (Index a = 0, pair = 0; a < classes; ++a) {
    for (Index b = a + 1; b < classes; ++b) visit(pair++, a, b);
  }
}

// The scale of a sigmoid through the origin, from 5-fold decisions. With no offset and a positive
// scale it cannot contradict the SVM, as Platt's two-parameter fit does on few rows.
double pair_temperature(KernelRows& kernel, std::span<const double> signs,
                        std::span<const double> costs, std::span<const double> weights,
                        const SvmSolution& whole, SmoLimits limits) {
  const Index n = kernel.size(), first_class = std::ranges::count(signs, 1.0);
  const Index folds = std::min<Index>({5, first_class, n - first_class});
  // Calibration needs the decisions to two digits only.
  limits.tolerance = std::max(limits.tolerance, 0.02);
  Matrix scores = Matrix::filled(n, 2, 0);
  std::vector<Index> labels(n);
  for (Index fold = 0; fold < folds; ++fold) {
    std::vector<double> kept(costs.begin(), costs.end());
    // The rows come class after class, so dealing them out stratifies. A lone row must stay in.
    for (Index i = fold; i < n && folds > 1; i += folds) kept[i] = 0;
    const SvmSolution part = solve_svm(kernel, signs, kept, whole.coefficients(), limits);
    for (Index i = fold; i < n; i += folds) {
      scores[i][0] = part.decisions()[i];
      labels[i] = signs[i] < 0;
    }
  }
  return fit_temperature(scores, labels, weights);
}

}  // namespace

PairMachines train_pairs(const Targets& targets, std::span<const double> costs,
                         const KernelAmong& kernel_among, SmoLimits limits, bool calibrate,
                         const WarmStart* start) {
  const Index classes = targets.class_count(), pair_count = classes * (classes - 1) / 2;
  PairMachines machines{Matrix(classes - 1, std::ssize(costs)), Matrix(1, pair_count),
                        Matrix(1, pair_count), calibrate ? Matrix(1, pair_count) : Matrix()};
  const ClassMembers members(targets);
  std::vector<std::pair<Index, Index>> pairs;
  for_each_pair(classes, [&](Index, Index a, Index b) { pairs.push_back({a, b}); });

  const auto train = [&](Index pair, std::vector<Index>& rows) {
    const auto [a, b] = pairs[pair];
    rows.assign(members[a].begin(), members[a].end());
    rows.insert(rows.end(), members[b].begin(), members[b].end());
    const Index n = std::ssize(rows), first_class = std::ssize(members[a]);
    const auto rival = [&, a = a, b = b](Index k) { return k < first_class ? b - 1 : a; };
    const Matrix given(3, n);
    const std::span<double> signs(given[0], n), pair_costs(given[1], n);
    const std::span<double> initial(given[2], start ? n : 0);
    for (Index k = 0; k < n; ++k) {
      signs[k] = k < first_class ? 1 : -1;
      pair_costs[k] = costs[rows[k]];
      if (start) initial[k] = start->coefficients[rival(k)][rows[k]];
    }
    const auto keep = [&](std::span<const double> coefficients, double bias, Index steps,
                          double temperature) {
      for (Index k = 0; k < n; ++k) machines.coefficients[rival(k)][rows[k]] = coefficients[k];
      machines.biases.data[pair] = bias;
      machines.steps.data[pair] = steps;
      if (calibrate) machines.temperatures.data[pair] = temperature;
    };
    if (start && !start->changed[a] && !start->changed[b]) {
      return keep(initial, start->biases[pair], 0, start->temperatures[pair]);
    }
    KernelRows kernel = kernel_among(rows);
    const SvmSolution solution = solve_svm(kernel, signs, pair_costs, initial, limits);
    double temperature = 1;
    // Rows that leave the machine as it was lie beyond its margin, and say little about its scale.
    if (start && solution.steps == 0) {
      temperature = start->temperatures[pair];
    } else if (calibrate) {
      temperature = pair_temperature(kernel, signs, pair_costs, take_values(targets.weights, rows),
                                     solution, limits);
    }
    keep(solution.coefficients(), solution.bias, solution.steps, temperature);
  };
  // Pairs of a few rows are too quick to give each a task.
  const Index piece = std::max<Index>(1, 32 * classes / std::ssize(costs));
  parallel_ranges(pair_count, std::min(piece, ceil_div(pair_count, 16)),
                  [&](Index first, Index count) {
                    std::vector<Index> rows;
                    for (Index pair = first; pair < first + count; ++pair) train(pair, rows);
                  });
  return machines;
}

SupportVectors::SupportVectors(ConstView all, const Targets& targets) {
  std::vector<char> used(all.cols, false);
  for (Index r = 0; r < all.rows; ++r) {
    for (Index i = 0; i < all.cols; ++i) used[i] |= all[r][i] != 0;
  }
  const ClassMembers members(targets);
  rows.resize(all.cols);
  Index count = 0;
  for (Index c = 0; c < targets.class_count(); ++c) {
    for (const Index i : members[c]) {
      rows[count] = i;
      // One row of each class always stays, so that no array is empty.
      count += used[i] | (count == starts.back());
    }
    starts.push_back(count);
  }
  rows.resize(count);
  coefficients = take_columns(all, rows);
}

Matrix pair_sums(ConstView class_sums, Index classes) {
  Matrix decisions(class_sums.rows, classes * (classes - 1) / 2);
  for (Index i = 0; i < decisions.rows; ++i) {
    const ConstView sums(class_sums[i], classes, classes - 1);
    for_each_pair(classes, [&](Index pair, Index a, Index b) {
      decisions[i][pair] = sums[a][b - 1] + sums[b][a];
    });
  }
  return decisions;
}

void count_votes(ConstView decisions, MatrixView scores) {
  const Index classes = scores.cols;
  if (classes == 2) {
    for (Index i = 0; i < scores.rows; ++i) scores[i][1] = -(scores[i][0] = decisions[i][0]);
    return;
  }
  const Matrix confidence(1, classes);
  fill(scores, 0);
  for (Index i = 0; i < scores.rows; ++i) {
    fill(confidence, 0);
    simd::smo().tally(decisions[i], classes, scores[i], confidence.data);
    for (Index c = 0; c < classes; ++c) {
      scores[i][c] += confidence.data[c] / (3 * (std::abs(confidence.data[c]) + 1));
    }
  }
}

void couple_probabilities(ConstView decisions, const double* temperatures,
                          MatrixView probabilities) {
  // Certainty in a pair would make the system singular.
  constexpr double kLeast = 1e-7;
  const Index classes = probabilities.cols;
  const Matrix system = make_system(classes, 1);
  std::vector<double> odds(decisions.cols);
  for (Index i = 0; i < decisions.rows; ++i) {
    for (Index k = 0; k < decisions.cols; ++k)
      odds[k] = std::abs(decisions[i][k]) / temperatures[k];
    simd::rows().decay(odds.data(), decisions.cols, 1, odds.data());
    // Minimising p'Qp with p summing to 1 gives p in proportion to the solution of (Q + 1) p = 1.
    fill(system, 1);
    for_each_pair(classes, [&](Index pair, Index a, Index b) {
      const double loser = std::max(odds[pair] / (1 + odds[pair]), kLeast);
      const double first = decisions[i][pair] >= 0 ? 1 - loser : loser, second = 1 - first;
      system[a][a] += second * second;
      system[b][b] += first * first;
      system[a][b] -= first * second;
    });
    eliminate(system, classes, 0);
    const Matrix solution = back_substitute(system);
    for (Index c = 0; c < classes; ++c) solution.data[c] = std::max(solution.data[c], 0.0);
    simd::rows().shift_scale(solution.data, classes, 0,
                             1 / simd::rows().sum(solution.data, classes), probabilities[i]);
  }
}

}  // namespace swarmfit
