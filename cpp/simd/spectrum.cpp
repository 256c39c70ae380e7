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

// Sums each row's offsets from origin(row), and their squares. A vector of rows shares the work of
// adding up lanes, which for short rows is most of it; finish(first, lanes, ...) gets its results.
template <class Origin, class Finish>
SWARMFIT_INLINE void sum_rows(ConstView x, const Origin& origin, const Finish& finish) {
  for_each_vector<double>(x.rows, [&](Index first, auto rows) SWARMFIT_INLINE_LAMBDA {
    V sums[kWidth] = {}, squares[kWidth] = {};
    for (Index i = 0; i < lesser(kWidth, x.rows - first); ++i) {
      const double* row = x[first + i];
      const V from = origin(row);
      // Four chains hide the latency of addition.
      Tile<double, 2, 4> tile;
      const auto add = [&](auto k, V offset) SWARMFIT_INLINE_LAMBDA {
        tile.sums[0][k] += offset;
        tile.sums[1][k] = xsimd::fma(offset, offset, tile.sums[1][k]);
      };
      Index done = 0;
      for (; done + 4 * kWidth <= x.cols; done += 4 * kWidth) {
        unroll<4>([&](auto k) SWARMFIT_INLINE_LAMBDA {
          add(k, V::load_unaligned(row + done + k * kWidth) - from);
        });
      }
      for_each_vector<double>(x.cols - done, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
        add(0, lanes.keep(lanes.load(row + done + j) - from));
      });
      sums[i] = (tile.sums[0][0] + tile.sums[0][1]) + (tile.sums[0][2] + tile.sums[0][3]);
      squares[i] = (tile.sums[1][0] + tile.sums[1][1]) + (tile.sums[1][2] + tile.sums[1][3]);
    }
    finish(first, rows, xsimd::haddp(sums), xsimd::haddp(squares));
  });
}

// Offsets from a row's own first value allow one pass: their squares sum to at most `cols` times
// the result, so few digits cancel, and a flat row gives exactly 0.
void spreads(ConstView x, double* means, double* squares) {
  for (Index i = 0; i < x.rows; ++i) means[i] = x[i][0];
  sum_rows(
      x, [](const double* row) { return row[0]; },
      [&](Index i, auto lanes, V sum, V square) SWARMFIT_INLINE_LAMBDA {
        const V shift = sum / double(x.cols);
        lanes.store(means + i, lanes.load(means + i) + shift);
        lanes.store(squares + i, xsimd::max(xsimd::fnma(sum, shift, square), V(0.0)));
      });
}

void lengths(ConstView x, double* out) {
  sum_rows(
      x, [](const double*) { return 0.0; },
      [&](Index i, auto lanes, V, V square)
          SWARMFIT_INLINE_LAMBDA { lanes.store(out + i, xsimd::sqrt(square)); });
}

void shift_scale_rows(ConstView x, const double* centers, const double* scales, MatrixView out) {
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

const SpectrumKernels spectrum_table = {correlate, spreads,      lengths,       shift_scale_rows,
                                        extremes,  all_positive, negative_log10};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
