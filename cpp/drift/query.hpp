// Which rows of a pool to ask the labels of, by ODHS's hybrid of doubt and novelty.
#pragma once

#include <vector>

#include "base/matrix.hpp"
#include "steps/settings.hpp"

namespace swarmfit {

struct Doubt {
  // For each row: the gap between the ensemble's two best classes, and the members' mean
  // Kullback-Leibler divergence from their mean.
  std::vector<double> gap, disagreement;
};

// `members` holds each member's probabilities, one block of rows under another.
Doubt measure_doubt(ConstView members, ConstView ensemble);

class HybridQuery {
 public:
  // Reads n_queries, n_candidates, kl_weight, alpha, lof_neighbors and lof_threshold.
  explicit HybridQuery(const Settings& settings);

  // The best rows first. Outliers are chosen only if too few others are left.
  std::vector<Index> choose(ConstView pool, const Doubt& doubt,
                            std::vector<double> similarity) const;

 private:
  Index queries_, candidates_, neighbors_;
  double kl_weight_, alpha_, threshold_;
};

}  // namespace swarmfit
