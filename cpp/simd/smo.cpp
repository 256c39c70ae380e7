#include "simd/smo.hpp"

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr Index kWidth = kLanes<double>;
constexpr double kInfinity = __builtin_inf();

SWARMFIT_INLINE V load(const double* from) { return V::load_unaligned(from); }

// The largest value seen in each lane, and where.
struct Leader {
  V value = -kInfinity;
  V offset = 0.0;
  V next = 0.0;

  SWARMFIT_INLINE void see(V candidate) {
    offset = xsimd::select(candidate > value, next, offset);
    value = xsimd::max(candidate, value);
    next += double(kWidth);
  }

  // Ties go to the first position, whatever the number of lanes.
  SWARMFIT_INLINE Index position(double best) const {
    alignas(64) static constexpr double kLane[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const auto winners = value == best;
    const auto bits = winners.mask();
    if (bits & (bits - 1)) [[unlikely]] {
      return xsimd::reduce_min(xsimd::select(winners, offset + load(kLane), V(kInfinity)));
    }
    alignas(64) double offsets[kWidth];
    offset.store_aligned(offsets);
    const Index lane = bits ? __builtin_ctzll(bits) : 0;
    return Index(offsets[lane]) + lane;
  }
};

SmoViolation move(const SmoArrays& arrays, double step, const double* rising_row,
                  const double* falling_row) {
  const SmoArrays a = arrays;
  Leader steepest;
  V flattest = kInfinity;
  for (Index j = 0; j < a.size; j += kWidth) {
    const V change = load(rising_row + j) - load(falling_row + j);
    const V gradient = xsimd::fnma(V(step), change, load(a.gradient + j));
    gradient.store_unaligned(a.gradient + j);
    steepest.see(gradient - load(a.rise_block + j));
    flattest = xsimd::min(flattest, gradient + load(a.fall_block + j));
  }
  const double top = xsimd::reduce_max(steepest.value);
  return {steepest.position(top), top - xsimd::reduce_min(flattest)};
}

Index partner(const SmoArrays& a, Index rising, const double* rising_row, double least_curvature) {
  const V top = a.gradient[rising], own = a.diagonal[rising];
  Leader best;
  for (Index j = 0; j < a.size; j += kWidth) {
    const V slope = xsimd::max(top - load(a.gradient + j) - load(a.fall_block + j), V(0.0));
    const V curvature = xsimd::fnma(V(2.0), load(rising_row + j), own + load(a.diagonal + j));
    best.see(slope * slope / xsimd::max(curvature, V(least_curvature)));
  }
  return best.position(xsimd::reduce_max(best.value));
}

}  // namespace

const SmoKernels smo_table = {move, partner};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
