#include "simd/curves.hpp"

#include "simd/logarithm.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

using V = Vec<double>;

void block_means(ConstView x, const Index* edges, MatrixView out) {
  for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    for (Index k = 0; k < out.rows; ++k) {
      const Index first = edges[k], end = edges[k + 1] > first ? edges[k + 1] : first + 1;
      V sum = lanes.load(x[first] + j), other = 0.0;
      Index i = first + 1;
      for (; i + 1 < end; i += 2) {
        sum += lanes.load(x[i] + j);
        other += lanes.load(x[i + 1] + j);
      }
      if (i < end) other += lanes.load(x[i] + j);
      lanes.store(out[k] + j, (sum + other) / static_cast<double>(end - first));
    }
  });
}

void arcsinh(double* x, Index size) {
  constexpr double kLn10 = 2.302585092994045684018;
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    const V value = lanes.load(x + j), size = xsimd::min(xsimd::abs(value), V(1e150));
    const V result = kLn10 * minus_log10(size + xsimd::sqrt(xsimd::fma(size, size, V(1.0))));
    lanes.store(x + j, xsimd::copysign(result, value));
  });
}

void clip(double* x, Index size, double limit) {
  for_each_vector<double>(size, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
    lanes.store(x + j, xsimd::clip(lanes.load(x + j), V(-limit), V(limit)));
  });
}

void to_floats(const double* __restrict x, Index size, float* __restrict out) {
  for (Index j = 0; j < size; ++j) out[j] = x[j];
}

}  // namespace

const CurveKernels curves_table = {block_means, arcsinh, clip, to_floats};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
