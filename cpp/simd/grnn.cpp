#include "simd/grnn.hpp"

#include "simd/exponential.hpp"
#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

template <class T, int Rows, int Vectors, class Last>
void measure_by_dots(View<const T> rows, const T* norms, View<const T> queries, View<T> out,
                     Last last) {
  Tile<T, Rows, Vectors, Last> tile(last);
  tile.accumulate(rows.data, rows.stride, 1, queries.data, queries.stride, rows.cols);
  tile.each([&](Index r, Index c, Vec<T> dot, auto lanes) SWARMFIT_INLINE_LAMBDA {
    lanes.store(out[r] + c, xsimd::fma(Vec<T>(T(-2)), dot, Vec<T>(norms[r])));
  });
}

template <class T, int Rows, int Vectors, class Last>
SWARMFIT_INLINE void measure_directly(View<const T> rows, View<const T> queries, View<T> out,
                                      Last last) {
  Tile<T, Rows, Vectors, Last> tile(last);
  for (Index k = 0; k < rows.cols; ++k) {
    tile.each([&](Index r, Index c, Vec<T>& sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const Vec<T> offset = lanes.load(queries[k] + c) - rows[r][k];
      sum = xsimd::fma(offset, offset, sum);
    });
  }
  tile.each([&](Index r, Index c, Vec<T> sum, auto lanes)
                SWARMFIT_INLINE_LAMBDA { lanes.store(out[r] + c, sum); });
}

template <class T>
void measure(View<const T> rows, const T* norms, View<const T> queries, View<T> out) {
  for_each_column_tile<T>(out.cols, [&](Index col, auto vectors, auto last) {
    const View<const T> strip = queries.col_range(col, 0);
    if (norms) {
      for_each_row_tile<kTileRows<vectors>>(out.rows, [&](Index row, auto height) {
        measure_by_dots<T, height, vectors>(rows.row_range(row, height), norms + row, strip,
                                            out.block(row, col, 0, 0), last);
      });
      return;
    }
    // The differences need registers too.
    constexpr int kRows = kTileRows<vectors> * 3 / 4;
    for_each_row_tile<kRows>(out.rows, [&](Index row, auto height) SWARMFIT_INLINE_LAMBDA {
      measure_directly<T, height, vectors>(rows.row_range(row, height), strip,
                                           out.block(row, col, 0, 0), last);
    });
  });
}

template <class T, int Vectors, class Last>
void absorb_strip(View<T> block, Terms<T> terms, T rate, T* least, View<T> sums, Last last) {
  Tile<T, 1, Vectors, Last> nearest(last), total(last);
  nearest.each([&](Index, Index c, Vec<T>& value, auto lanes)
                   SWARMFIT_INLINE_LAMBDA { value = lanes.load(least + c); });
  for (Index i = 0; i < block.rows; ++i) {
    nearest.each([&](Index, Index c, Vec<T>& value, auto lanes) SWARMFIT_INLINE_LAMBDA {
      value = xsimd::min(value, lanes.load(block[i] + c));
    });
  }
  nearest.each([&](Index, Index c, Vec<T> value, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const Vec<T> before = lanes.load(least + c);
    if (xsimd::none(value < before)) return;
    const Vec<T> factor = exp2_nonpositive<T>((value - before) * rate);
    for (Index k = 0; k < sums.rows; ++k)
      lanes.store(sums[k] + c, lanes.load(sums[k] + c) * factor);
    lanes.store(least + c, value);
  });

  for (Index i = 0; i < block.rows; ++i) {
    total.each([&](Index, Index c, Vec<T>& sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const Vec<T> gap = nearest.sums[0][c / kLanes<T>] - lanes.load(block[i] + c);
      const Vec<T> weight = exp2_nonpositive<T>(gap * rate);
      lanes.store(block[i] + c, weight);
      sum += weight;
    });
  }

  const auto add_to_sums = [&](auto& tile, Index first) SWARMFIT_INLINE_LAMBDA {
    tile.each([&](Index r, Index c, Vec<T> sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
      lanes.store(sums[first + r] + c, lanes.load(sums[first + r] + c) + sum);
    });
  };
  add_to_sums(total, terms.slots[0]);
  for_each_row_tile<4>(terms.targets.cols, [&](Index first, auto height) {
    Tile<T, height, Vectors, Last> tile(last);
    tile.accumulate(terms.targets.data + first, 1, terms.targets.stride, block.data, block.stride,
                    block.rows);
    add_to_sums(tile, first);
  });
}

template <class T>
void absorb(View<T> distances, Terms<T> terms, T rate, T* least, View<T> sums) {
  for_each_column_tile<T>(distances.cols, [&](Index col, auto vectors, auto last) {
    absorb_strip<T, vectors>(distances.col_range(col, 0), terms, rate, least + col,
                             sums.col_range(col, 0), last);
  });
}

// One row against a run of columns of one slot, for the rates from `s` on. The first target is
// fused with the weights, whose latency it then hides behind.
template <int Vectors, bool Numbers>
SWARMFIT_INLINE void absorb_run(const double* distances, Index first, Index end, ConstView rates,
                                Index s, const PairSide& down, Index i, const PairSide& across) {
  using V = Vec<double>;
  const auto add = [](double* sum, V term) SWARMFIT_INLINE_LAMBDA {
    (V::load_unaligned(sum) + term).store_unaligned(sum);
  };
  // Copies, because the compiler must assume that a vector store changes anything in memory.
  const MatrixView sums = across.sums.col_range(s, 0);
  const ConstView targets = across.terms.targets;
  const Index own_slot = down.terms.slots[i] * rates.cols;
  const double own_target = Numbers ? down.terms.targets[i][0] : 0;
  double* const own_sums = down.sums[i] + s;

  V slopes[Vectors], weights[kTileVectors * kLanes<double>][Vectors];
  unroll<Vectors>(
      [&](auto v) { slopes[v] = -V::load_unaligned(rates.data + s + v * kLanes<double>); });
  Tile<double, 2, Vectors> own;
  for (Index j = first; j < end; ++j) {
    const V distance = distances[j], target = Numbers ? targets[j][0] : 0;
    unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
      const V weight = exp2_nonpositive<double>(slopes[v] * distance);
      own.sums[0][v] += weight;
      add(sums[j] + own_slot + v * kLanes<double>, weight);
      if constexpr (Numbers) {
        own.sums[1][v] = xsimd::fma(weight, target, own.sums[1][v]);
        add(sums[j] + v * kLanes<double>, weight * own_target);
        weights[j][v] = weight;
      }
    });
  }
  unroll<Vectors>([&](auto v) SWARMFIT_INLINE_LAMBDA {
    const Index lane = v * kLanes<double>;
    add(own_sums + across.terms.slots[first] * rates.cols + lane, own.sums[0][v]);
    if constexpr (Numbers) {
      add(own_sums + lane, own.sums[1][v]);
      for (Index k = 1; k < targets.cols; ++k) {
        const V other_target = down.terms.targets[i][k];
        V sum = 0.0;
        for (Index j = first; j < end; ++j) {
          sum += weights[j][v] * targets[j][k];
          add(sums[j] + k * rates.cols + lane, weights[j][v] * other_target);
        }
        add(own_sums + k * rates.cols + lane, sum);
      }
    }
  });
}

// The lanes hold rates, so a pair costs the same for any number of classes and no sum crosses
// lanes.
void absorb_pairs(ConstView distances, Index skew, ConstView rates, PairSide down,
                  PairSide across) {
  for (Index start = 0, end = 0; start < distances.cols; start = end) {
    while (end < distances.cols && across.terms.slots[end] == across.terms.slots[start]) ++end;
    for_each_row_tile<3>(rates.cols / kLanes<double>, [&](Index vector, auto vectors) {
      const Index s = vector * kLanes<double>;
      for (Index i = 0; i < lesser(distances.rows, end - skew); ++i) {
        const Index first = i + skew > start ? i + skew : start;
        down.terms.targets.cols > 0
            ? absorb_run<vectors, true>(distances[i], first, end, rates, s, down, i, across)
            : absorb_run<vectors, false>(distances[i], first, end, rates, s, down, i, across);
      }
    });
  }
}

template <class T>
constexpr WeightKernels<T> kWeights = {kTileVectors * kLanes<T>, measure<T>, absorb<T>};

}  // namespace

const GrnnKernels grnn_table = {kWeights<double>, kWeights<float>, kLanes<double>, absorb_pairs};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
