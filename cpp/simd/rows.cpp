#include "simd/rows.hpp"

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
  return 0 == total(size, [&](Index j, auto lanes) {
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
  constexpr Index kBand = 16;
  for (Index first = 0; first < x.rows; first += kBand) {
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V middle = lanes.load(center + j);
      V sum = 0.0;
      for (Index i = first; i < lesser(first + kBand, x.rows); ++i) {
        const V offset = lanes.load(x[i] + j) - middle;
        sum += squared ? offset * offset : offset;
      }
      lanes.store(total + j, lanes.load(total + j) + sum);
    });
  }
}

void offset_rows(ConstView x, const double* offsets, double sign, MatrixView out) {
  for (Index i = 0; i < x.rows; ++i) {
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      lanes.store(out[i] + j, xsimd::fma(V(sign), lanes.load(offsets + j), lanes.load(x[i] + j)));
    });
  }
}

void standardize_rows(ConstView x, const double* center, const double* scale, MatrixView out) {
  for (Index i = 0; i < x.rows; ++i) {
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V divisor = lanes.keep(lanes.load(scale + j), V(1.0));
      lanes.store(out[i] + j, (lanes.load(x[i] + j) - lanes.load(center + j)) / divisor);
    });
  }
}

void distances_to_columns(const double* point, ConstView columns, double* out) {
  for_each_vector<double>(columns.cols, [&](Index j, auto lanes) {
    V sum = 0.0;
    for (Index k = 0; k < columns.rows; ++k) {
      const V offset = lanes.load(columns[k] + j) - point[k];
      sum = xsimd::fma(offset, offset, sum);
    }
    lanes.store(out + j, sum);
  });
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

const RowKernels rows_table = {all_below,
                               sum,
                               squares_about,
                               dot_about,
                               squared_distance,
                               shift_scale,
                               add_scaled,
                               sum_offsets,
                               offset_rows,
                               standardize_rows,
                               distances_to_columns,
                               decay,
                               dots_to_distances};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
