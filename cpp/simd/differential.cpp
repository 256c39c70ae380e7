#include "simd/differential.hpp"

#include "simd/draws.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

void breed(RandomState& state, const Box& given_box, const Breeding& given, double* out) {
  alignas(64) static constexpr double kLaneNumbers[kRandomBlock] = {0, 1, 2, 3, 4, 5, 6, 7};
  const Box box = given_box;
  const Breeding parents = given;
  for_each_draw(state, box.width, [&](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    const auto load = [j](const double* row) { return V::load_aligned(row + j); };
    const V x = load(parents.x);
    const V mutant = x + parents.pull * (load(parents.leader) - x) +
                     parents.scale * (load(parents.plus) - load(parents.minus));
    const V clipped = xsimd::min(xsimd::max(mutant, load(box.lo)), load(box.hi));
    const V repaired = xsimd::select(clipped == mutant, mutant, x + 0.5 * (clipped - x));
    const auto crossed = (draws.uniform() < V(parents.crossover)) |
                         (V::load_aligned(kLaneNumbers) == V(double(parents.forced - j)));
    xsimd::select(crossed, repaired, x).store_aligned(out + j);
  });
}

}  // namespace

const DifferentialKernels differential_table = {breed};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
