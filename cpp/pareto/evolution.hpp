// What the methods for several objectives share: members breed, and the best fronts survive.
#pragma once

#include "base/matrix.hpp"
#include "pareto/dominance.hpp"
#include "pareto/repair.hpp"
#include "pareto/variation.hpp"

namespace swarmfit {

class Evolution : public Optimizer {
 public:
  // The first starting point is a batch of its own, so that its values may be known beforehand.
  // The others follow, and random points fill the population.
  Rows ask(Index most, double progress) final;
  bool tell(const Scores& scores) final;
  bool takes_starts() const final { return true; }

 protected:
  // `capacity` bounds both the population and a brood. Infeasible children are repaired while that
  // has taken less than `repair_share` of the evaluations, and always if there is an equality.
  Evolution(const Setup& setup, Index capacity, double repair_share);

  // How many members there should be now.
  virtual Index size() const = 0;
  virtual Index brood_size() const = 0;
  virtual void draw(double* point) = 0;
  virtual void breed(MatrixView children) = 0;
  // Sees the children's scores, in the rows after the members', before any is dropped.
  virtual void review(Index /*children*/) {}
  // Cuts a front down to `room`. Returns a number in [0, 1) for each survivor, to break ties
  // within the front: lower is better.
  virtual std::vector<double> select(RowNumbers& front, Index room) = 0;

  // The better of two random members.
  Index tournament();
  ConstView objectives() const { return objectives_; }

  const Outputs outputs_;
  Random random_;
  Variation variation_;
  double progress_ = 0;
  Index members_ = 0;
  Matrix points_;  // The members, best front first, and then the children.
  std::vector<double> violations_;

 private:
  bool repairs() const { return repair_ && !repair_->wanted().empty(); }
  void survive(Index candidates);

  Matrix objectives_, spare_points_;
  std::vector<double> standings_;
  const Matrix starts_;
  Index drawn_ = 0;  // Points so far that were not bred.
  std::optional<Repair> repair_;
  const double repair_share_;
  Index evaluations_ = 0, spent_on_repair_ = 0;
  bool breeds_ = false;
  std::vector<const double*> rows_;
};

std::unique_ptr<Optimizer> make_nsga2(const Setup& setup);
std::unique_ptr<Optimizer> make_adaptive_evolution(const Setup& setup);

}  // namespace swarmfit
