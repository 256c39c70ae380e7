#pragma once

#include "base/random.hpp"
#include "simd/moves.hpp"
#include "swarm/level.hpp"
#include "swarm/optimizer.hpp"

namespace swarmfit {

// What population methods share: the box, a random stream, and members that start out uniform.
// A method says how they move() and what they learn() from the values.
class Swarm : public Optimizer {
 public:
  Rows ask(Index most, double progress) final;
  bool tell(const Scores& scores) final;
  bool takes_starts() const final { return true; }
  Population population() const final;
  void exchange(Archive& archive) final;

 protected:
  // `usual_members` is the population unless the Setup gives one, or more starting points.
  Swarm(const Setup& setup, Index least_members, Index usual_members);
  // About as many members as iterations, so that a small budget still has time to converge.
  // `phases` is how many evaluations a member costs per iteration.
  static Index members_for_budget(const Setup& setup, Index phases);

  // Runs once, when the first population has its values.
  virtual void begin() {}
  // `count` is the most points wanted, and at most the number of members.
  virtual Rows move(Index count, double progress) = 0;
  virtual bool learn(std::span<const double> values) = 0;
  virtual void exchange_own(Archive&) {}
  // Any keys that it keeps besides the members'.
  virtual std::span<double> other_keys() { return {}; }

  // Zeroed rows in the layout that the move kernels need.
  Matrix make_rows(Index count) const;
  Rows first_rows(ConstView rows, Index count);
  void scatter(double* row) { moves_.scatter(random_.state(), box_, row); }
  // Replaces each member by its row of `trials`, if that is better.
  void keep_improvements(ConstView trials, std::span<const double> values);
  // Drops the worst members until `count` are left. The others may change places.
  void shrink_to(Index count);
  bool has_bits() const { return !space_with_bits_.empty(); }
  Index other_than(Index member) {
    const Index other = random_.below(size_ - 1);
    return other + (other >= member);
  }

  Random random_;
  const simd::MoveKernels& moves_ = simd::moves();
  Index size_;
  const Index dim_;
  Matrix limits_;
  const simd::Box box_;
  Matrix members_;
  std::vector<double> values_;  // The members' keys.
  std::vector<const double*> batch_;

 private:
  Space space_with_bits_;  // Empty unless the space has a Subset.
  Level level_;
  Index scored_ = 0;
};

}  // namespace swarmfit
