#include "models/smo.hpp"

#include <cmath>

#include "base/call.hpp"
#include "base/error.hpp"
#include "simd/rows.hpp"
#include "simd/smo.hpp"

namespace swarmfit {
namespace {

// Clips the coefficients to their boxes, and shrinks the heavier class until they sum to zero.
void make_feasible(std::vector<double>& coefficients, std::span<const double> signs,
                   std::span<const double> costs) {
  double totals[2] = {0, 0};
  for (std::size_t i = 0; i < signs.size(); ++i) {
    const double size = std::clamp(coefficients[i] * signs[i], 0.0, costs[i]);
    coefficients[i] = size * signs[i];
    totals[signs[i] > 0] += size;
  }
  const bool heavier = totals[1] > totals[0];
  if (totals[heavier] - totals[!heavier] <= 1e-13 * totals[heavier]) return;
  for (std::size_t i = 0; i < signs.size(); ++i) {
    if ((signs[i] > 0) == heavier) coefficients[i] *= totals[!heavier] / totals[heavier];
  }
}

// The dual's variables, and the steps that improve them.
class Dual {
 public:
  // The variables start at zero and blocked.
  Dual(KernelRows& kernel, double least_curvature)
      : kernel_(kernel),
        work_(5, kernel.padded_size()),
        p_{work_.cols,
           work_[0],
           work_[1],
           work_[3],
           work_[4],
           work_[2],
           kernel.diagonal(),
           least_curvature,
           kernel.table(),
           [](void* source, Index row, Index kept) {
             return static_cast<KernelRows*>(source)->load(row, kept);
           },
           &kernel} {
    fill(work_.row_range(0, 3), 0);
    fill(work_.row_range(3, 2), INFINITY);
  }

  void set(Index i, double coefficient, double gradient, double bound) {
    p_.gradient[i] = gradient;
    p_.bounds[i] = bound;
    place(i, coefficient);
  }

  // Changes one coefficient, and the gradient with it.
  void change(Index i, double coefficient) {
    const double gain = coefficient - p_.coefficients[i];
    if (gain == 0) return;
    simd::rows().add_scaled(p_.gradient, kernel_.row(i), p_.size, -gain, p_.gradient);
    place(i, coefficient);
  }

  // Returns the steps taken. Most coefficients soon come to rest at a bound, so the others are
  // solved as a smaller problem for a while. Only the whole problem decides when to stop.
  Index solve(double tolerance, Index most) {
    const Index round = std::clamp<Index>(p_.size / 4, 128, 1024);
    for (Index steps = 0;; checkpoint()) {
      const simd::SmoProgress progress =
          simd::smo().advance(p_, tolerance, std::min(round, most - steps));
      steps += progress.steps;
      if (progress.steps < round) return steps;
      if (p_.size < kLeastShrunk) continue;
      std::vector<Index> active = restless(progress);
      if (2 * std::ssize(active) > p_.size || active.size() < 2) continue;
      const double goal = std::max(tolerance, (progress.top - progress.bottom) / 64);
      steps += solve_among(active, goal, most - steps);
    }
  }

  // The mean gradient of the coefficients inside their boxes, or else the middle of what is
  // allowed.
  double bias() const {
    double sum = 0, free = 0, least = -INFINITY, most = INFINITY;
    for (Index i = 0; i < kernel_.size(); ++i) {
      least = std::max(least, p_.gradient[i] - p_.rise_block[i]);
      most = std::min(most, p_.gradient[i] + p_.fall_block[i]);
      const bool inside = p_.rise_block[i] + p_.fall_block[i] == 0;
      sum += inside * p_.gradient[i];
      free += inside;
    }
    return free > 0 ? sum / free : (least + most) / 2;
  }

  const double* coefficients() const { return p_.coefficients; }
  const double* gradient() const { return p_.gradient; }

 private:
  static constexpr Index kLeastShrunk = 96;

  void place(Index i, double coefficient) {
    constexpr double kBlock[] = {INFINITY, 0};
    p_.coefficients[i] = coefficient;
    p_.rise_block[i] = kBlock[coefficient < std::max(0.0, p_.bounds[i])];
    p_.fall_block[i] = kBlock[coefficient > std::min(0.0, p_.bounds[i])];
  }

  // Those that could take part in a step now.
  std::vector<Index> restless(simd::SmoProgress progress) const {
    std::vector<Index> active(kernel_.size());
    Index count = 0;
    for (Index i = 0; i < kernel_.size(); ++i) {
      active[count] = i;
      count += (p_.gradient[i] - p_.rise_block[i] >= progress.bottom) |
               (p_.gradient[i] + p_.fall_block[i] <= progress.top);
    }
    active.resize(count);
    return active;
  }

  Index solve_among(const std::vector<Index>& active, double tolerance, Index most) {
    KernelRows kernel = kernel_.part(active);
    Dual part(kernel, p_.least_curvature);
    for (Index k = 0; k < kernel.size(); ++k) {
      part.set(k, p_.coefficients[active[k]], p_.gradient[active[k]], p_.bounds[active[k]]);
    }
    const Index steps = part.solve(tolerance, most);
    for (Index k = 0; k < kernel.size(); ++k) change(active[k], part.coefficients()[k]);
    return steps;
  }

  KernelRows& kernel_;
  Matrix work_;
  simd::SmoProblem p_;
};

}  // namespace

SvmSolution solve_svm(KernelRows& kernel, std::span<const double> signs,
                      std::span<const double> costs, std::span<const double> start,
                      SmoLimits limits) {
  const Index n = kernel.size();
  Dual dual(kernel,
            1e-13 * std::sqrt(simd::rows().squares_about(kernel.row(0), n, 0) / n) + 1e-200);
  for (Index i = 0; i < n; ++i) dual.set(i, 0, signs[i], signs[i] * costs[i]);
  if (!start.empty()) {
    std::vector<double> feasible(start.begin(), start.end());
    make_feasible(feasible, signs, costs);
    for (Index i = 0; i < n; ++i) dual.change(i, feasible[i]);
  }
  const Index steps = dual.solve(limits.tolerance, limits.iterations);
  SvmSolution solution{Matrix(2, n), dual.bias(), steps};
  if (!std::isfinite(solution.bias)) throw NumericalFailure("the kernel overflows: scale X down");
  for (Index i = 0; i < n; ++i) {
    solution.values[0][i] = dual.coefficients()[i];
    solution.values[1][i] = signs[i] - dual.gradient()[i] + solution.bias;
  }
  return solution;
}

}  // namespace swarmfit
