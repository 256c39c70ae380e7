#pragma once

#include <cmath>

#include "base/random.hpp"
#include "swarm/optimizer.hpp"

namespace swarmfit {

// Where a local search sets out from.
struct Origin {
  std::span<const double> point;
  double key = NAN;         // NaN if the point has not been scored.
  double reach = 0.2;       // The size of the first steps, as a share of the box.
  double rival = INFINITY;  // The search gives up once it plainly will not beat this key.
  // Whether a descent multiplies the variables by its steps rather than adds. That suits those
  // whose order of magnitude is unknown.
  bool logarithmic = false;
};

// A method that works in steps: it proposes some points, and learns when all have their scores,
// however many batches the budget cuts them into.
class Stepwise : public Optimizer {
 public:
  Rows ask(Index most, double progress) final;
  bool tell(const Scores& scores) final;
  bool finished() const final { return finished_; }
  // The points of the last step.
  Population population() const final;
  void exchange(Archive& archive) final;

 protected:
  Stepwise(const Setup& setup, Index most_points);

  // Fills the first rows of points_, and returns how many: at least one.
  virtual Index propose() = 0;
  // Returns whether the step ended an iteration.
  virtual bool learn(const Scores& scores) = 0;
  virtual void exchange_own(Archive& archive) = 0;

  double clip(Index j, double coordinate) const {
    return std::min(std::max(coordinate, lo_[j]), hi_[j]);
  }

  Random random_;
  const Index dim_;
  std::vector<double> lo_, hi_, width_;
  // The share of the width that each value of a discrete variable has; 0 for a real one.
  std::vector<double> cell_;
  const Matrix points_;
  bool finished_ = false;

 private:
  std::vector<const double*> rows_;
  const Matrix values_;
  std::vector<double> keys_;
  Index proposed_ = 0, scored_ = 0;
};

}  // namespace swarmfit
