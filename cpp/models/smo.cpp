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

// The mean gradient of the coefficients inside their boxes, or else the middle of what is allowed.
double bias_of(const simd::SmoArrays& a) {
  double sum = 0, free = 0, least = -INFINITY, most = INFINITY;
  for (Index i = 0; i < a.size; ++i) {
    least = std::max(least, a.gradient[i] - a.rise_block[i]);
    most = std::min(most, a.gradient[i] + a.fall_block[i]);
    const bool inside = a.rise_block[i] + a.fall_block[i] == 0;
    sum += inside * a.gradient[i];
    free += inside;
  }
  return free > 0 ? sum / free : (least + most) / 2;
}

}  // namespace

SvmSolution solve_svm(KernelRows& kernel, std::span<const double> signs,
                      std::span<const double> costs, std::vector<double> start, SmoLimits limits) {
  const Index n = kernel.size();
  const std::vector<double>& diagonal = kernel.padded_diagonal();
  const Index padded = std::ssize(diagonal);
  SvmSolution solution{std::move(start)};
  std::vector<double>& coefficients = solution.coefficients;
  if (!coefficients.empty()) make_feasible(coefficients, signs, costs);
  coefficients.resize(n, 0);

  const Matrix work = Matrix::filled(3, padded, INFINITY);
  double *gradient = work[0], *rise_block = work[1], *fall_block = work[2];
  const auto ceiling = [&](Index i) { return std::max(0.0, signs[i] * costs[i]); };
  const auto floor = [&](Index i) { return std::min(0.0, signs[i] * costs[i]); };
  const auto update_blocks = [&](Index i) {
    constexpr double kBlock[] = {INFINITY, 0};
    rise_block[i] = kBlock[coefficients[i] < ceiling(i)];
    fall_block[i] = kBlock[coefficients[i] > floor(i)];
  };
  std::fill(std::ranges::copy(signs, gradient).out, gradient + padded, 0);
  for (Index i = 0; i < n; ++i) {
    update_blocks(i);
    if (coefficients[i] == 0) continue;
    simd::rows().add_scaled(gradient, kernel.row(i), padded, -coefficients[i], gradient);
  }

  const simd::SmoKernels& smo = simd::smo();
  const simd::SmoArrays arrays{padded, gradient, rise_block, fall_block, diagonal.data()};
  const double least_curvature =
      1e-13 * std::sqrt(simd::rows().squares_about(kernel.row(0), n, 0) / n) + 1e-200;
  simd::SmoViolation violation = smo.move(arrays, 0, diagonal.data(), diagonal.data());
  while (violation.gap > limits.tolerance && solution.steps < limits.iterations) {
    if (++solution.steps % 1024 == 0) checkpoint();
    const Index i = violation.rising;
    const double* rising_row = kernel.row(i);
    const Index j = smo.partner(arrays, i, rising_row, least_curvature);
    if (j >= n) break;
    kernel.hold(i);
    const double curvature =
        std::max(diagonal[i] + diagonal[j] - 2 * rising_row[j], least_curvature);
    const double room_up = ceiling(i) - coefficients[i], room_down = coefficients[j] - floor(j);
    const double move = std::min({(gradient[i] - gradient[j]) / curvature, room_up, room_down});
    // A coefficient left a rounding error short of its bound would pin the bias.
    constexpr double kNearly = 1 - 1e-10;
    coefficients[i] = move >= kNearly * room_up ? ceiling(i) : coefficients[i] + move;
    coefficients[j] = move >= kNearly * room_down ? floor(j) : coefficients[j] - move;
    update_blocks(i);
    update_blocks(j);
    violation = smo.move(arrays, move, rising_row, kernel.row(j));
  }

  solution.bias = bias_of(arrays);
  if (!std::isfinite(solution.bias)) throw NumericalFailure("the kernel overflows: scale X down");
  solution.decisions.resize(n);
  for (Index i = 0; i < n; ++i) solution.decisions[i] = signs[i] - gradient[i] + solution.bias;
  return solution;
}

}  // namespace swarmfit
