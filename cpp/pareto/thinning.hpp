// Which points of a front to keep, when there is no room for all. No choice depends on the units
// of the objectives.
#pragma once

#include "base/matrix.hpp"
#include "pareto/dominance.hpp"

namespace swarmfit {

// Drops the point that adds least, until `room` are left in their lexicographic order. With two
// objectives that is by hypervolume, as in SMS-EMOA (Beume, Naujoks and Emmerich 2007). With more
// it is by shifted distance (Li, Yang and Liu 2014), whose cost is linear in their number.
// `keeps_ends` spares the best point in each objective. Returns what each survivor adds.
std::vector<double> thin(ConstView values, RowNumbers& front, Index room, bool keeps_ends);

// Points with each objective scaled so that they span [0, 1].
class ScaledPoints {
 public:
  ScaledPoints(ConstView values, const RowNumbers& rows);

  // The square of how far each of the points is behind this one, counting only the objectives in
  // which it is worse. So it is 0 for those that dominate it.
  std::span<double> leads_of(const double* point);
  const double* objective(Index k) const { return columns_[k]; }

 private:
  double scaled(Index k, double value) const { return (value / 2 - lows_[k]) / ranges_[k]; }

  Matrix columns_;
  std::vector<double> lows_, ranges_;  // Halved, so that no difference overflows.
  std::vector<double> leads_;
};

}  // namespace swarmfit
