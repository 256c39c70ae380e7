#include "pareto/repair.hpp"

#include <cmath>
#include <numeric>

#include "base/call.hpp"
#include "swarm/projection.hpp"

namespace swarmfit {
namespace {

constexpr int kMostSteps = 20, kMostMeasurements = 2, kMostPoorSteps = 4;
constexpr double kProbeShare = 1e-7;

}  // namespace

Repair::Repair(const Space& space, const Outputs& outputs)
    : outputs_(outputs), reals_(real_variables(space)) {
  for (const Index j : reals_) {
    lows_.push_back(space[j].search_lo());
    highs_.push_back(space[j].search_hi());
  }
  last_slopes_ = Matrix::filled(outputs.constraints(), std::ssize(reals_), 0);
}

void Repair::begin(MatrixView points, ConstView values) {
  points_ = points;
  values_ = Matrix::copy_of(values);
  for (Index i = 0; i < values.rows; ++i) {
    const double violation = outputs_.violation(values[i]);
    if (violation == 0 || violation == INFINITY) continue;
    jobs_.push_back({i, Matrix::copy_of(last_slopes_), kMostSteps, kMostMeasurements});
  }
  plan();
}

void Repair::plan() {
  const Index reals = std::ssize(reals_);
  Matrix steps(std::ssize(jobs_), points_.cols);
  std::vector<Job> going;
  Index count = 0;
  for (Job& job : jobs_) {
    checkpoint();
    job.measures = job.measures || !step(job, steps[std::ssize(going)]);
    if (job.measures && job.measurements_left-- == 0) continue;
    count += job.measures ? reals : 1;
    going.push_back(std::move(job));
  }
  jobs_ = std::move(going);
  trials_ = Matrix(count, points_.cols);
  wanted_.clear();
  for (Index i = 0; i < std::ssize(jobs_); ++i) {
    const Job& job = jobs_[i];
    for (Index k = 0; k < (job.measures ? reals : 1); ++k) {
      double* trial = trials_[std::ssize(wanted_)];
      std::copy_n(job.measures ? points_[job.row] : steps[i], points_.cols, trial);
      if (job.measures) trial[reals_[k]] += probe_step(job, k) * (highs_[k] - lows_[k]);
      wanted_.push_back(trial);
    }
  }
}

// Away from the nearer wall.
double Repair::probe_step(const Job& job, Index k) const {
  return points_[job.row][reals_[k]] < std::midpoint(lows_[k], highs_[k]) ? kProbeShare
                                                                          : -kProbeShare;
}

bool Repair::step(const Job& job, double* trial) const {
  const Index reals = std::ssize(reals_);
  const double *point = points_[job.row], *excess = values_[job.row] + outputs_.objectives;
  Matrix normals =
      Matrix::filled(outputs_.constraints() + outputs_.equalities + 2 * reals, reals, 0);
  std::vector<double> limits;
  for (Index c = 0; c < outputs_.constraints(); ++c) {
    const double* slopes = job.slopes[c];
    const double norm = std::sqrt(std::inner_product(slopes, slopes + reals, slopes, 0.0));
    if (!std::isfinite(norm)) return false;
    const double length = norm > 0 ? norm : 1;
    for (const double sign : {1, -1}) {
      if (sign < 0 && c < outputs_.inequalities) continue;
      for (Index k = 0; k < reals; ++k) normals[std::ssize(limits)][k] = sign * slopes[k] / length;
      const double slack = c < outputs_.inequalities ? 0 : outputs_.tolerance / 4;
      limits.push_back((slack - sign * excess[c]) / length);
    }
  }
  for (Index k = 0; k < reals; ++k) {
    const double share = (point[reals_[k]] - lows_[k]) / (highs_[k] - lows_[k]);
    normals[std::ssize(limits)][k] = 1;
    limits.push_back(1 - share);
    normals[std::ssize(limits)][k] = -1;
    limits.push_back(share);
  }
  std::vector<double> move(reals), multipliers(limits.size());
  if (!project(normals, limits, move, multipliers)) return false;
  std::copy_n(point, points_.cols, trial);
  for (Index k = 0; k < reals; ++k) {
    if (!std::isfinite(move[k])) return false;
    const double moved = point[reals_[k]] + move[k] * (highs_[k] - lows_[k]);
    trial[reals_[k]] = std::clamp(moved, lows_[k], highs_[k]);
  }
  return !std::equal(point, point + points_.cols, trial);
}

void Repair::tell(ConstView values) {
  if (values.rows < std::ssize(wanted_)) return;  // The budget is spent.
  std::vector<Job> going;
  Index at = 0;
  for (Job& job : jobs_) {
    const Index first = std::exchange(at, at + (job.measures ? std::ssize(reals_) : 1));
    if (job.measures) {
      measure(job, values.row_range(first, at - first));
    } else if (!learn(job, trials_[first], values[first])) {
      continue;
    }
    going.push_back(std::move(job));
  }
  jobs_ = std::move(going);
  plan();
}

void Repair::measure(Job& job, ConstView values) const {
  for (Index c = 0, column = outputs_.objectives; c < job.slopes.rows; ++c, ++column) {
    for (Index k = 0; k < values.rows; ++k) {
      job.slopes[c][k] = (values[k][column] - values_[job.row][column]) / probe_step(job, k);
    }
  }
  job.measures = false;
  job.poor_steps = 0;
}

bool Repair::learn(Job& job, const double* trial, const double* values) {
  double *point = points_[job.row], *known = values_[job.row];
  std::vector<double> move(reals_.size());
  for (Index k = 0; k < std::ssize(move); ++k) {
    move[k] = (trial[reals_[k]] - point[reals_[k]]) / (highs_[k] - lows_[k]);
  }
  const double squared = std::inner_product(move.begin(), move.end(), move.begin(), 0.0);
  for (Index c = 0, column = outputs_.objectives; c < job.slopes.rows; ++c, ++column) {
    const double expected =
        std::inner_product(move.begin(), move.end(), job.slopes[c], known[column]);
    const double surprise = (values[column] - expected) / squared;
    for (Index k = 0; k < std::ssize(move); ++k) job.slopes[c][k] += surprise * move[k];
  }
  const double before = outputs_.violation(known), after = outputs_.violation(values);
  if (after < before) {
    std::copy_n(trial, points_.cols, point);
    std::copy_n(values, values_.cols, known);
  }
  if (after == 0) copy(job.slopes, last_slopes_);
  job.poor_steps += after > before / 2;
  job.measures = job.poor_steps == kMostPoorSteps;
  return after > 0 && --job.steps_left > 0;
}

}  // namespace swarmfit
