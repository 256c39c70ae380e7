#include "swarm/subset.hpp"

#include <algorithm>
#include <cmath>

namespace swarmfit {

void flip_bit(const Space& space, Index j, double* point, Random& random) {
  const Subset& subset = space[j].subset;
  const bool adds = !is_set(point[j]);
  const Index size = std::count_if(point + subset.first, point + subset.end(), is_set);
  if (size == (adds ? subset.most : subset.fewest)) {
    if (size == (adds ? 0 : subset.count)) return;
    Index other;
    do {
      other = subset.first + random.below(subset.count);
    } while (is_set(point[other]) != adds);
    point[other] = adds ? -1 : 1;
  }
  point[j] = adds ? 1 : -1;
}

void transfer_to_bits(const Space& space, double* point, Random& random) {
  // Logistic noise gives the sign that probability, and an order for a limit on size to cut at.
  for (Index j = 0; j < std::ssize(space); ++j) {
    if (!space[j].is_bit()) continue;
    const double draw = random.uniform();
    point[j] += std::log(draw / (1 - draw)) / 5;
  }
  snap_subsets(space, point);
}

}  // namespace swarmfit
