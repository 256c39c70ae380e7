#include "swarm/constrained_objective.hpp"

#include <cmath>

#include "base/error.hpp"
#include "simd/rows.hpp"

namespace swarmfit {

void LinearObjective::evaluate(ConstView points, MatrixView values) {
  require(points.cols == matrix_.cols && values.cols == matrix_.rows, "A has the wrong shape");
  for (Index i = 0; i < points.rows; ++i) {
    for (Index k = 0; k < matrix_.rows; ++k) {
      values[i][k] = simd::rows().dot_about(points[i], points.cols, 0, matrix_[k]);
    }
  }
}

ConstrainedObjective::ConstrainedObjective(Objective& objective, Index objectives,
                                           std::vector<Constraint> constraints, double tolerance,
                                           bool point_by_point)
    : parts_{{&objective, objectives, {}}},
      outputs_{.objectives = objectives, .tolerance = tolerance},
      point_by_point_(point_by_point) {
  for (Index k = 0; k < objectives; ++k) parts_[0].sides.push_back({k, k, 1, 0});
  for (const auto& [function, lower, upper] : constraints) {
    require(function && lower.size() == upper.size(), "a constraint is incomplete");
    Part& part = parts_.emplace_back(Part{function, std::ssize(lower), {}});
    for (Index k = 0; k < part.columns; ++k) {
      if (lower[k] == upper[k]) continue;
      if (lower[k] > -INFINITY)
        part.sides.push_back({k, objectives + outputs_.inequalities++, -1, lower[k]});
      if (upper[k] < INFINITY)
        part.sides.push_back({k, objectives + outputs_.inequalities++, 1, upper[k]});
    }
  }
  for (std::size_t c = 0; c < constraints.size(); ++c) {
    const auto& [function, lower, upper] = constraints[c];
    for (Index k = 0; k < std::ssize(lower); ++k) {
      if (lower[k] != upper[k]) continue;
      parts_[c + 1].sides.push_back({k, outputs_.size(), 1, lower[k]});
      ++outputs_.equalities;
    }
  }
}

void ConstrainedObjective::evaluate(ConstView points, MatrixView values) {
  require(values.cols == outputs_.size(), "this problem has ", outputs_.size(), " values a point");
  const Index count = point_by_point_ ? 1 : points.rows;
  std::vector<double> scratch;
  for (Index first = 0; first < points.rows; first += count) {
    for (const Part& part : parts_) {
      scratch.resize(count * part.columns);
      const MatrixView own(scratch.data(), count, part.columns);
      part.function->evaluate(points.row_range(first, count), own);
      for (Index i = 0; i < count; ++i) {
        for (const Side& side : part.sides) {
          values[first + i][side.to] = side.sign * (own[i][side.from] - side.limit);
        }
      }
    }
  }
}

}  // namespace swarmfit
