#pragma once

#include <vector>

#include "swarm/objective.hpp"
#include "swarm/optimizer.hpp"

namespace swarmfit {

// An objective so cheap that gathering its batch into one matrix would show. Where no decoding is
// needed, a run hands it the optimiser's own rows.
class RowObjective : public Objective {
 public:
  virtual Index dim() const = 0;
  virtual void evaluate_rows(Rows rows, std::span<double> values) = 0;

  void evaluate(ConstView points, MatrixView values) final {
    require_dim(points.cols);
    std::vector<const double*> rows(points.rows);
    for (Index i = 0; i < points.rows; ++i) rows[i] = points[i];
    evaluate_rows(rows, std::span(values.data, values.rows));
  }

  void require_dim(Index given) const {
    require(given == dim(), "this function takes points of ", dim(), " coordinates, got ", given);
  }
};

}  // namespace swarmfit
