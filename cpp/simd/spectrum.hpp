// Work along spectra: one of `size` numbers, or the rows of a matrix.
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
  // The mean of each row, and its sum of squares about that: 0 if the deviation is below this share
  // of the mean.
  void (*spreads)(ConstView x, double flat_share, double* means, double* squares);
  void (*squared_lengths)(ConstView x, double* out);
  // x = scale / sqrt(x), except that 0 stays.
  void (*inverse_roots)(double* x, Index size, double scale);
  // out[i] = (x[i] - centers[i]) * scales[i]
  void (*shift_scale_rows)(ConstView x, const double* centers, const double* scales,
                           MatrixView out);
  Extremes (*extremes)(const double* x, Index size);
  // Whether every x is above 0 and below `limit`, which NaN is not.
  bool (*all_positive)(const double* x, Index size, double limit);
  // out = -log10(max(x, floor))
  void (*negative_log10)(const double* x, Index size, double floor, double* out);
};

SWARMFIT_KERNEL_TABLE(SpectrumKernels, spectrum)

}  // namespace swarmfit::simd
