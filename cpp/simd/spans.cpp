#include "simd/spans.hpp"

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {
namespace {

void means(ConstView x, const Index* starts, const Index* stops, MatrixView out) {
  for (Index k = 0; k < out.rows; ++k) {
    for_each_vector<double>(x.cols, [&](Index j, auto lanes) SWARMFIT_INLINE_LAMBDA {
      Vec<double> sum = 0.0;
      for (Index i = starts[k]; i < stops[k]; ++i) sum += lanes.load(x[i] + j);
      lanes.store(out[k] + j, sum / static_cast<double>(stops[k] - starts[k]));
    });
  }
}

}  // namespace

const SpanKernels spans_table = {means};

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
