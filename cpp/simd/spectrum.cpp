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

bool all_positive(const double* x, Index size, double limit) {
  xsimd::batch_bool<double> valid(true);
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V values = lanes.keep(lanes.load(x + j), V(x[0]));
    valid = valid & ((values > 0.0) & (values < limit));
  });
  return xsimd::all(valid);
}

#ifdef __AVX512F__
// For k from 16 to 31: 16 / k as it rounds, and the exact log10 of that.
struct alignas(64) Reciprocals {
  double values[16], logs[16];

  constexpr Reciprocals() : values(), logs() {
    for (int k = 0; k < 16; ++k) {
      values[k] = 16.0 / (16 + k);
      const long double z = (values[k] - 1.0L) / (values[k] + 1.0L);
      long double sum = 0, power = z;
      for (int n = 1; n < 45; n += 2, power *= z * z) sum += power / n;
      logs[k] = 2 * sum * 0.434294481903251827651L;
    }
  }
};

// x = 2^e m with m from 0.97 to 1.94, so that nothing cancels near 1. The table brings m within
// 1/32 of 1, where ten terms of the series suffice.
SWARMFIT_INLINE V minus_log10(V x) {
  constexpr double kLog10E = 0.434294481903251827651, kLog10Of2 = 0.301029995663981195214;
  // Adding this leaves the nearest sixteenth in the low bits.
  constexpr double kRounder = 3.0 * (1ull << 47);
  static constexpr Reciprocals kTable;
  const V e = _mm512_maskz_getexp_pd(0xff, x * 1.03), m = _mm512_maskz_scalef_pd(0xff, x, -e);
  const auto look_up = [&](const double* table) SWARMFIT_INLINE_LAMBDA {
    return _mm512_permutex2var_pd(_mm512_load_pd(table), _mm512_castpd_si512(m + kRounder),
                                  _mm512_load_pd(table + 8));
  };
  const V r = xsimd::fnma(m, V(look_up(kTable.values)), V(1.0));
  V series = kLog10E / 10;
  unroll<9>([&](auto k)
                SWARMFIT_INLINE_LAMBDA { series = xsimd::fma(series, r, V(kLog10E / (9 - k))); });
  return xsimd::fma(series, r, xsimd::fnma(e, V(kLog10Of2), V(look_up(kTable.logs))));
}
#else
SWARMFIT_INLINE V minus_log10(V x) {
  // xsimd's logarithm is wrong below the normal range.
  const auto tiny = x < 1e-300;
  return xsimd::select(tiny, V(22.0), V(0.0)) - xsimd::log10(xsimd::select(tiny, x * 1e22, x));
}
#endif

void negative_log10(const double* x, Index size, double floor, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V values = lanes.keep(lanes.load(x + j), V(1.0));
    lanes.store(out + j, minus_log10(xsimd::max(values, V(floor))));
  });
}

}  // namespace

const SpectrumKernels spectrum_table = {correlate, extremes, all_positive, negative_log10};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
