// Work along one spectrum of `size` numbers.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

struct Extremes {
  double least;
  double most;
};

struct SpectrumKernels {
  // out[j] = the sum of weights[k] * x[j + k] for k below `taps`. `out` must not overlap x.
  void (*correlate)(const double* x, const double* weights, Index taps, Index size, double* out);
  Extremes (*extremes)(const double* x, Index size);
  // Whether every x is above 0 and below `limit`, which NaN is not.
  bool (*all_positive)(const double* x, Index size, double limit);
  // out = -log10(max(x, floor))
  void (*negative_log10)(const double* x, Index size, double floor, double* out);
};

SWARMFIT_KERNEL_TABLE(SpectrumKernels, spectrum)

}  // namespace swarmfit::simd
