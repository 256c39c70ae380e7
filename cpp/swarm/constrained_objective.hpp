#pragma once

#include <vector>

#include "base/matrix.hpp"
#include "swarm/objective.hpp"

namespace swarmfit {

// The product of a matrix with the point: a column for each of its rows.
class LinearObjective final : public Objective {
 public:
  explicit LinearObjective(ConstView matrix) : matrix_(Matrix::copy_of(matrix)) {}
  void evaluate(ConstView points, MatrixView values) override;

 private:
  const Matrix matrix_;
};

// An objective and its constraints as one, with the columns that Outputs describes.
class ConstrainedObjective final : public Objective {
 public:
  // lower <= function(point) <= upper, column by column. An infinite limit is none.
  struct Constraint {
    Objective* function;
    std::vector<double> lower, upper;
  };

  // With `point_by_point`, all the functions see a point before any sees the next, so that they can
  // share their work through a cache of one.
  ConstrainedObjective(Objective& objective, Index objectives, std::vector<Constraint> constraints,
                       double tolerance, bool point_by_point);

  const Outputs& outputs() const { return outputs_; }
  void evaluate(ConstView points, MatrixView values) override;

 private:
  // A column of the result is sign * (that column of the function - limit).
  struct Side {
    Index from, to;
    double sign, limit;
  };
  struct Part {
    Objective* function;
    Index columns;
    std::vector<Side> sides;
  };

  std::vector<Part> parts_;
  Outputs outputs_;
  const bool point_by_point_;
};

}  // namespace swarmfit
