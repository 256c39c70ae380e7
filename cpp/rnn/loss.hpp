#pragma once

#include "rnn/network.hpp"
#include "swarm/objective.hpp"

namespace swarmfit {

// The mean cross-entropy of flat weight vectors on fixed recordings; infinity where it overflows.
class RnnLoss : public Objective {
 public:
  RnnLoss(const RnnShape& shape, const Recordings& recordings, std::vector<Index> members);

  void evaluate(ConstView points, MatrixView values) override;
  double of_weights(const float* kernel_weights) const;
  Matrix gradient(std::span<const double> flat) const;

 private:
  // Each task takes one weight vector through a fixed run of groups.
  template <class WeightsOf>
  void score(std::span<double> values, const WeightsOf& weights_of) const;
  void require_size(Index size) const;

  RnnShape shape_;
  Index count_;
  std::vector<Group> groups_;
};

}  // namespace swarmfit
