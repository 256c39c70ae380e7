// Ways to make a point from others, for every kind of dimension.
#pragma once

#include "base/random.hpp"
#include "swarm/space.hpp"

namespace swarmfit {

class Variation {
 public:
  Variation(const Space& space, Random& random);

  // Uniform in the box, except that each bit of a subset is set with the given chance.
  void draw(double* point, double share_on);
  // Simulated binary crossover (Deb and Agrawal 1995) of half the variables, in place.
  void cross(double* first, double* second);
  // Polynomial mutation (Deb and Goyal 1996) of one variable, on average.
  void mutate(double* point);
  // Moves one variable by a step of any order of magnitude. Discrete ones may move together.
  void jump(double* point);
  // Differential evolution: each variable, with the given chance and one for certain, becomes
  // that of base + scale (plus - minus).
  void add_difference(double* point, const double* base, const double* plus, const double* minus,
                      double scale, double chance);

 private:
  Index any_free() { return free_[random_.below(std::ssize(free_))]; }
  // Within the box, and in the middle of a discrete value's cell.
  double settled(Index j, double coordinate) const;
  // By a share of the range. A discrete variable always takes another value.
  void shift(double* point, Index j, double share);
  // Brings each into its range of sizes, by flipping random bits.
  void resize_subsets(double* point);

  const Space space_;
  Random& random_;
  const bool has_subset_;
  std::vector<Index> free_;
  std::vector<double> lo_, hi_;
  double per_gap_;
};

}  // namespace swarmfit
