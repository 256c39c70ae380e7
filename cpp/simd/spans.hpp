// Work on a span of a recording, whose rows are often narrower than a vector.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

struct SpanKernels {
  // out[k] = the mean of the rows of x from starts[k] up to stops[k].
  void (*means)(ConstView x, const Index* starts, const Index* stops, MatrixView out);
};

SWARMFIT_KERNEL_TABLE(SpanKernels, spans)

}  // namespace swarmfit::simd
