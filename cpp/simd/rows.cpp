#include "simd/rows.hpp"

#include "simd/columns.hpp"
#include "simd/exponential.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

// The sum of term(offset, lanes), in four chains to hide the latency of addition.
template <class Term>
SWARMFIT_INLINE double total(Index size, const Term& term) {
  constexpr Index kStep = 4 * kLanes<double>;
  V sums[4] = {0.0, 0.0, 0.0, 0.0};
  Index done = 0;
  for (; done + kStep <= size; done += kStep) {
    unroll<4>([&](auto k) SWARMFIT_INLINE_LAMBDA {
      sums[k] += term(done + k * kLanes<double>, Whole<double>());
    });
  }
  for_each_vector<double>(size - done, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    sums[0] += lanes.keep(term(done + j, lanes));
  });
  return xsimd::reduce_add((sums[0] + sums[1]) + (sums[2] + sums[3]));
}

bool all_below(const double* x, Index size, double limit) {
  // One operation a vector settles the usual case.
  const double squares = total(size, [&](Index j, auto lanes) {
    const V values = lanes.load(x + j);
    return values * values;
  });
  return squares < limit * limit ||
         0 == total(
                  size,
                  [&](Index j, auto lanes) {
                    return xsimd::select(xsimd::abs(lanes.load(x + j)) < limit, V(0.0), V(1.0));
                  });
}

double sum(const double* x, Index size) {
  return total(size, [&](Index j, auto lanes) { return lanes.load(x + j); });
}

double squares_about(const double* x, Index size, double center) {
  return total(size, [&](Index j, auto lanes) {
    const V offset = lanes.load(x + j) - center;
    return offset * offset;
  });
}

double dot_about(const double* x, Index size, double center, const double* y) {
  return total(
      size, [&](Index j, auto lanes) { return (lanes.load(x + j) - center) * lanes.load(y + j); });
}

double squared_distance(const double* x, const double* y, Index size) {
  return total(size, [&](Index j, auto lanes) {
    const V offset = lanes.load(x + j) - lanes.load(y + j);
    return offset * offset;
  });
}

void shift_scale(const double* x, Index size, double center, double scale, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) {
    lanes.store(out + j, (lanes.load(x + j) - center) * scale);
  });
}

void add_scaled(const double* x, const double* y, Index size, double scale, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) {
    lanes.store(out + j, xsimd::fma(V(scale), lanes.load(y + j), lanes.load(x + j)));
  });
}

void sum_offsets(ConstView x, const double* center, bool squared, double* total) {
  const auto add = [&](ConstView rows, const double* center, double* total) {
    // The hardware fetches ahead in only a few long rows at once.
    const Index band = rows.cols > 512 ? 4 : 16;
    for (Index first = 0; first < rows.rows; first += band) {
      const Index end = lesser(first + band, rows.rows);
      for_each_vector<double>(rows.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
        const V middle = lanes.load(center + j);
        V sum = 0.0;
        for (Index i = first; i < end; ++i) {
          const V offset = lanes.load(rows[i] + j) - middle;
          sum += squared ? offset * offset : offset;
        }
        lanes.store(total + j, lanes.load(total + j) + sum);
      });
    }
  };
  const Widened wide(x, x);
  if (wide.rows) {
    double totals[Widened::kMost] = {};
    add(wide.of(x), Repeated(center, wide).row(), totals);
    for (Index j = 0; j < wide.cols; j += x.cols) add_scaled(total, totals + j, x.cols, 1, total);
  }
  add(wide.rest(x), center, total);
}

void offset_rows(ConstView x, const double* offsets, double sign, MatrixView out) {
  map_rows(x, out, [&](V value, V offset) { return xsimd::fma(V(sign), offset, value); }, offsets);
}

void standardize_rows(ConstView x, const double* center, const double* scale, MatrixView out) {
  map_rows(
      x, out, [](V value, V center, V scale) { return (value - center) / scale; }, center, scale);
}

void rescale_rows(ConstView x, const double* center, const double* gain, MatrixView out) {
  map_rows(x, out, [](V value, V center, V gain) { return (value - center) * gain; }, center, gain);
}

void widen_ranges(ConstView x, double* least, double* most) {
  constexpr Index kBand = 16;
  for (Index first = 0; first < x.rows; first += kBand) {
    const Index end = lesser(first + kBand, x.rows);
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      V low = lanes.load(least + j), high = lanes.load(most + j);
      for (Index i = first; i < end; ++i) {
        low = xsimd::min(low, lanes.load(x[i] + j));
        high = xsimd::max(high, lanes.load(x[i] + j));
      }
      lanes.store(least + j, low);
      lanes.store(most + j, high);
    });
  }
}

void decay(const double* x, Index size, double rate, double* out) {
  const V slope = -rate * kLog2E;
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    lanes.store(out + j, exp2_nonpositive<double>(lanes.load(x + j) * slope));
  });
}

void dots_to_distances(double* dots, const double* point, double point_norm, ConstView others,
                       const double* other_norms) {
  constexpr double kTrustedShare = 1e-6;
  for_each_vector<double>(others.rows, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V norms = lanes.load(other_norms + j) + point_norm;
    const V distance = xsimd::fnma(V(2.0), lanes.load(dots + j), norms);
    lanes.store(dots + j, distance);
    for (auto doubtful = (distance < kTrustedShare * norms).mask(); doubtful;
         doubtful &= doubtful - 1) [[unlikely]] {
      const Index other = j + __builtin_ctzll(doubtful);
      dots[other] = squared_distance(point, others[other], others.cols);
    }
  });
}

}  // namespace

const RowKernels rows_table = {
    all_below,    sum,          squares_about, dot_about,        squared_distance,
    shift_scale,  add_scaled,   sum_offsets,   offset_rows,      standardize_rows,
    rescale_rows, widen_ranges, decay,         dots_to_distances};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
