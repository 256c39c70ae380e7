#include "simd/gaussian.hpp"

#include "simd/draws.hpp"
#include "simd/logarithm.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

constexpr double inverse_factorial(int k) { return k == 0 ? 1 : inverse_factorial(k - 1) / k; }

// Taylor's series of cos x (First = 0) or sin x / x (First = 1), for |x| <= pi / 2.
template <int First>
SWARMFIT_INLINE V alternating_series(V square) {
  V sum(0.0);
  unroll<8>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    constexpr double kCoefficient = inverse_factorial(14 - 2 * k + First);
    sum = xsimd::fnma(sum, square, V(kCoefficient));
  });
  return sum;
}

// Box and Muller's pair. Half the angle needs no reduction of its range.
SWARMFIT_INLINE Draws::Pair normal_pair(Draws& draws) {
  constexpr double kPi = 3.141592653589793, kLog10 = 2.302585092994046;
  const auto [u, turn] = draws.uniform_pair();
  const V radius = xsimd::sqrt(2 * kLog10 * minus_log10(u + 0x1p-33));
  const V half = kPi * (turn - 0.5);
  const V sine = half * alternating_series<1>(half * half);
  const V cosine = alternating_series<0>(half * half);
  return {radius * (cosine * cosine - sine * sine), radius * 2.0 * sine * cosine};
}

void fill_normal(RandomState& state, double* out, Index count) {
  const auto store = [=](Index j, V values) SWARMFIT_INLINE_LAMBDA {
    if (j + kLanes<double> <= count) {
      values.store_unaligned(out + j);
    } else if (j < count) {
      Part<double>{count - j}.store(out + j, values);
    }
  };
  const Index half = round_up(ceil_div(count, 2), kRandomBlock);
  for_each_draw(state, half, [&](Index j, Draws& draws) SWARMFIT_INLINE_LAMBDA {
    const auto [first, second] = normal_pair(draws);
    store(j, first);
    store(half + j, second);
  });
}

double place(const Box& box, const double* mean, const double* scale, const double* step,
             const double* weight, double* out) {
  V total(0.0);
  for_each_vector<double>(box.width, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V free = xsimd::fma(lanes.load(scale + j), lanes.load(step + j), lanes.load(mean + j));
    const V inside = xsimd::min(xsimd::max(free, lanes.load(box.lo + j)), lanes.load(box.hi + j));
    const V cut = (free - inside) * lanes.load(weight + j);
    total = xsimd::fma(cut, cut, total);
    lanes.store(out + j, inside);
  });
  return xsimd::reduce_add(total);
}

void multiply(const double* x, const double* y, Index size, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    lanes.store(out + j, lanes.load(x + j) * lanes.load(y + j));
  });
}

}  // namespace

const GaussianKernels gaussian_table = {fill_normal, place, multiply};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
