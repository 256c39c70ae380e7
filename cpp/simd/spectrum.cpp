#include "simd/spectrum.hpp"

#include "simd/logarithm.hpp"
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

// The offsets of `Rows` rows from their origins, and the squares of those, summed in each lane.
// Rows beyond x repeat its last. Rows * Chains sums of each kind hide the latency of addition.
template <int Rows, int Chains>
SWARMFIT_INLINE void sum_in_lanes(ConstView x, Index first, const double* origins, V* sums,
                                  V* squares) {
  Tile<double, 2 * Rows, Chains> tile;
  const auto add = [&](Index j, auto lanes, auto chain) SWARMFIT_INLINE_LAMBDA {
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      const Index i = lesser(first + r, x.rows - 1);
      const V offset = lanes.keep(lanes.load(x[i] + j) - origins[i]);
      tile.sums[r][chain] += offset;
      tile.sums[Rows + r][chain] = xsimd::fma(offset, offset, tile.sums[Rows + r][chain]);
    });
  };
  Index done = 0;
  for (; Chains > 1 && done + Chains * kWidth <= x.cols; done += Chains * kWidth) {
    unroll<Chains>([&](auto k)
                       SWARMFIT_INLINE_LAMBDA { add(done + k * kWidth, Whole<double>(), k); });
  }
  for_each_vector<double>(
      x.cols - done, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA { add(done + j, lanes, 0); });
  unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
    sums[r] = squares[r] = 0.0;
    unroll<Chains>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      sums[r] += tile.sums[r][k];
      squares[r] += tile.sums[Rows + r][k];
    });
  });
}

// Calls finish(first, lanes, sums, squares) for each vector of rows. The rows of a vector share the
// work of adding up lanes, which for short rows is most of it.
template <class Finish>
SWARMFIT_INLINE void sum_rows(ConstView x, const double* origins, const Finish& finish) {
  constexpr Index kLongRow = 16 * kWidth;
  for_each_vector<double>(x.rows, [&](Index first, auto lanes) SWARMFIT_INLINE_LAMBDA {
    V sums[kWidth], squares[kWidth];
    if (x.cols < kLongRow) {
      sum_in_lanes<kWidth, 1>(x, first, origins, sums, squares);
    } else {
      for (Index i = 0; i < kWidth; ++i) {
        sums[i] = squares[i] = 0.0;
        if (first + i < x.rows) sum_in_lanes<1, 4>(x, first + i, origins, sums + i, squares + i);
      }
    }
    finish(first, lanes, xsimd::haddp(sums), xsimd::haddp(squares));
  });
}

// Offsets from a row's own first value allow one pass: their squares sum to at most `cols` times
// the result, so few digits cancel, and a flat row gives exactly 0.
void spreads(ConstView x, double flat_share, double* means, double* squares) {
  for (Index i = 0; i < x.rows; ++i) means[i] = x[i][0];
  sum_rows(x, means, [&](Index i, auto lanes, V sum, V square) SWARMFIT_INLINE_LAMBDA {
    const V shift = sum / double(x.cols), mean = lanes.load(means + i) + shift;
    const V spread = xsimd::fnma(sum, shift, square), noise = flat_share * mean;
    lanes.store(means + i, mean);
    lanes.store(squares + i,
                xsimd::select(spread > noise * noise * double(x.cols), spread, V(0.0)));
  });
}

void squared_lengths(ConstView x, double* out) {
  for (Index i = 0; i < x.rows; ++i) out[i] = 0;
  sum_rows(x, out, [&](Index i, auto lanes, V, V square) SWARMFIT_INLINE_LAMBDA {
    lanes.store(out + i, square);
  });
}

void inverse_roots(double* x, Index size, double scale) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V value = lanes.load(x + j),
            root = xsimd::sqrt(xsimd::select(value > 0.0, value, V(1.0)));
    lanes.store(x + j, xsimd::select(value > 0.0, scale / root, V(0.0)));
  });
}

void shift_scale_rows(ConstView x, const double* centers, const double* scales, MatrixView out) {
  // A masked store costs more than a few plain ones.
  if (x.cols < 4) {
    for (Index j = 0; j < x.cols; ++j) {
      for (Index i = 0; i < x.rows; ++i) out[i][j] = (x[i][j] - centers[i]) * scales[i];
    }
    return;
  }
  for (Index i = 0; i < x.rows; ++i) {
    const V center = centers[i], scale = scales[i];
    const double* from = x[i];
    double* to = out[i];
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      lanes.store(to + j, (lanes.load(from + j) - center) * scale);
    });
  }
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

void negative_log10(const double* x, Index size, double floor, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V values = lanes.keep(lanes.load(x + j), V(1.0));
    lanes.store(out + j, minus_log10(xsimd::max(values, V(floor))));
  });
}

}  // namespace

const SpectrumKernels spectrum_table = {correlate,     spreads,          squared_lengths,
                                        inverse_roots, shift_scale_rows, extremes,
                                        all_positive,  negative_log10};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
