#include "simd/spectrum.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr Index kWidth = kLanes<double>;

// Unaligned loads cost more than the arithmetic, and taps a whole vector apart share them.
template <int Vectors>
SWARMFIT_INLINE void correlate_tile(const double* x, const double* weights, Index taps,
                                    double* out) {
  Tile<double, 1, Vectors> tile;
  for (Index phase = 0; phase < lesser(kWidth, taps); ++phase) {
    const auto add_taps = [&](Index first, auto count) SWARMFIT_INLINE_LAMBDA {
      const Index tap = phase + first * kWidth;
      V factors[count];
      unroll<count>([&](auto k) SWARMFIT_INLINE_LAMBDA { factors[k] = weights[tap + k * kWidth]; });
      unroll<Vectors + count - 1>([&](auto m) SWARMFIT_INLINE_LAMBDA {
        const V values = V::load_unaligned(x + tap + m * kWidth);
        unroll<count>([&](auto k) SWARMFIT_INLINE_LAMBDA {
          if constexpr (m >= k && m - k < Vectors) {
            tile.sums[0][m - k] = xsimd::fma(factors[k], values, tile.sums[0][m - k]);
          }
        });
      });
    };
    for_each_row_tile<4>(ceil_div(taps - phase, kWidth), add_taps);
  }
  tile.each([&](Index, Index c, V sum, auto lanes)
                SWARMFIT_INLINE_LAMBDA { lanes.store(out + c, sum); });
}

void correlate(const double* x, const double* weights, Index taps, Index size, double* out) {
  constexpr int kVectors = kRegisters == 32 ? 12 : 8;
  constexpr Index kTile = kVectors * kWidth;
  if (size >= kTile) {
    // The last tile overlaps the one before.
    for (Index next = 0; next < size; next += kTile) {
      const Index j = lesser(next, size - kTile);
      correlate_tile<kVectors>(x + j, weights, taps, out + j);
    }
    return;
  }
  for_each_vector<double>(size, [&](Index j, auto lanes) {
    V sum = 0.0;
    for (Index k = 0; k < taps; ++k) sum = xsimd::fma(V(weights[k]), lanes.load(x + j + k), sum);
    lanes.store(out + j, sum);
  });
}

Extremes extremes(const double* x, Index size) {
  V least = x[0], most = x[0];
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V values = lanes.keep(lanes.load(x + j), V(x[0]));
    least = xsimd::min(least, values);
    most = xsimd::max(most, values);
  });
  return {xsimd::reduce_min(least), xsimd::reduce_max(most)};
}

void negative_log10(const double* x, Index size, double floor, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V values = lanes.keep(lanes.load(x + j), V(1.0));
    lanes.store(out + j, 0.0 - xsimd::log10(xsimd::max(values, V(floor))));
  });
}

}  // namespace

const SpectrumKernels spectrum_table = {correlate, extremes, negative_log10};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
