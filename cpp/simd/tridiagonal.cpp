#include "simd/tridiagonal.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

constexpr Index kWidth = kLanes<double>;
constexpr int kRows = 4;
constexpr Whole<double> kWhole;

void update_and_multiply(MatrixView square, const double* v, const double* w, const double* u,
                         double* out) {
  for (Index j = 0; j < square.cols; j += kWidth) kWhole.store(out + j, 0.0);
  for (Index top = 0; top < square.rows; top += kRows) {
    Vec<double> own_v[kRows], own_w[kRows], own_u[kRows], sums[kRows];
    unroll<kRows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      own_v[r] = v[top + r], own_w[r] = w[top + r], own_u[r] = u[top + r], sums[r] = 0.0;
    });
    // Returns `mirrored` plus what these entries' mirror images add to the product.
    const auto visit = [&](Index j, Vec<double> mirrored) SWARMFIT_INLINE_LAMBDA {
      const Vec<double> vs = kWhole.load(v + j), ws = kWhole.load(w + j), us = kWhole.load(u + j);
      unroll<kRows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
        double* place = square[top + r] + j;
        const auto value = xsimd::fnma(own_v[r], ws, xsimd::fnma(own_w[r], vs, kWhole.load(place)));
        kWhole.store(place, value);
        sums[r] = xsimd::fma(value, us, sums[r]);
        mirrored = xsimd::fma(value, own_u[r], mirrored);
      });
      return mirrored;
    };
    Index j = top / kSymmetricBlock * kSymmetricBlock;
    for (const Index end = j + kSymmetricBlock; j < end; j += kWidth) visit(j, 0.0);
    for (; j < square.cols; j += kWidth) kWhole.store(out + j, visit(j, kWhole.load(out + j)));
    double totals[kRows];
    sum_lanes<kRows>(sums, totals);
    unroll<kRows>([&](auto r) SWARMFIT_INLINE_LAMBDA { out[top + r] += totals[r]; });
  }
}

void forward_solve(const double* beside, const double* scale, ConstView right, MatrixView out,
                   double* squares) {
  for_each_column_tile<double, 6>(right.cols, [&](Index col, auto vectors, auto last) {
    Tile<double, 1, vectors, decltype(last)> sums(last);
    Vec<double> values[vectors()];
    unroll<vectors>([&](auto k) SWARMFIT_INLINE_LAMBDA { values[k] = 0.0; });
    for (Index i = 0; i < right.rows; ++i) {
      const Vec<double> gain(scale[i]), carry(beside[i] * scale[i]);
      sums.each([&](auto, Index c, Vec<double>& sum, auto lanes) SWARMFIT_INLINE_LAMBDA {
        Vec<double>& value = values[c / kWidth];
        value = xsimd::fnma(carry, value, gain * lanes.load(right[i] + col + c));
        lanes.store(out[i] + col + c, value);
        sum = xsimd::fma(value, value, sum);
      });
    }
    sums.each([&](auto, Index c, Vec<double> sum, auto lanes)
                  SWARMFIT_INLINE_LAMBDA { lanes.store(squares + col + c, sum); });
  });
}

}  // namespace

const TridiagonalKernels tridiagonal_table = {update_and_multiply, forward_solve};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
