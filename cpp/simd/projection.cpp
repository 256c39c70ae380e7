#include "simd/projection.hpp"

#include "simd/tile.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;
constexpr int kRows = kRegisters / 4;

template <int Rows>
SWARMFIT_INLINE void add_combination(const double* const (&row)[Rows], const V (&weight)[Rows],
                                     Index size, double* out) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    V sum = lanes.load(out + j);
    unroll<Rows>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      sum = xsimd::fma(weight[r], lanes.load(row[r] + j), sum);
    });
    lanes.store(out + j, sum);
  });
}

void project_and_back(ConstView x, const Index* rows, Index count, const double* direction,
                      double* scores, double* back) {
  for_each_row_tile<kRows>(count, [&](Index first, auto height) {
    const double* row[height];
    V sums[height];
    unroll<height>([&](auto r) SWARMFIT_INLINE_LAMBDA {
      row[r] = x[rows[first + r]];
      sums[r] = 0.0;
    });
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      const V factor = lanes.load(direction + j);
      unroll<height>([&](auto r) SWARMFIT_INLINE_LAMBDA {
        sums[r] = xsimd::fma(factor, lanes.load(row[r] + j), sums[r]);
      });
    });
    sum_lanes<height>(sums, scores + first);
    unroll<height>([&](auto r) SWARMFIT_INLINE_LAMBDA { sums[r] = scores[first + r]; });
    add_combination<height>(row, sums, x.cols, back);
  });
}

void weighted_sums(ConstView x, const Index* rows, ConstView weights, MatrixView out) {
  for_each_row_tile<kRows>(weights.rows, [&](Index first, auto height) {
    const double* row[height];
    unroll<height>([&](auto r) SWARMFIT_INLINE_LAMBDA { row[r] = x[rows[first + r]]; });
    for (Index c = 0; c < weights.cols; ++c) {
      V weight[height];
      unroll<height>([&](auto r) SWARMFIT_INLINE_LAMBDA { weight[r] = weights[first + r][c]; });
      add_combination<height>(row, weight, x.cols, out[c]);
    }
  });
}

}  // namespace

const ProjectionKernels projection_table = {project_and_back, weighted_sums};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
