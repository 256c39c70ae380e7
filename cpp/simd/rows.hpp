// Element-wise work along one row of `size` numbers. `out` may be the input.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// Rows shorter than this, if they lie end to end, are treated several at a time.
inline constexpr Index kNarrowRow = 32;

struct RowKernels {
  // Whether every |x| is below `limit`, which NaN is not.
  bool (*all_below)(const double* x, Index size, double limit);
  double (*sum)(const double* x, Index size);
  double (*squares_about)(const double* x, Index size, double center);
  // The sum of (x - center) * y
  double (*dot_about)(const double* x, Index size, double center, const double* y);
  double (*squared_distance)(const double* x, const double* y, Index size);
  // out = (x - center) * scale
  void (*shift_scale)(const double* x, Index size, double center, double scale, double* out);
  // out = x + scale * y
  void (*add_scaled)(const double* x, const double* y, Index size, double scale, double* out);
  // For each row of x: total += row - center, or the square of that.
  void (*sum_offsets)(ConstView x, const double* center, bool squared, double* total);
  // For each row of x: out = row + sign * offsets.
  void (*offset_rows)(ConstView x, const double* offsets, double sign, MatrixView out);
  // For each row of x: out = (row - center) / scale.
  void (*standardize_rows)(ConstView x, const double* center, const double* scale, MatrixView out);
  // For each row of x: out = (row - center) * gain.
  void (*rescale_rows)(ConstView x, const double* center, const double* gain, MatrixView out);
  // Lowers `least` and raises `most` to take in each row of x.
  void (*widen_ranges)(ConstView x, double* least, double* most);
  // out = exp(-rate * x), for rate * x >= 0
  void (*decay)(const double* x, Index size, double rate, double* out);
  // Turns the dot products of `point` with `others` into squared distances. Where the norms
  // cancel too many digits, the distance is summed directly.
  void (*dots_to_distances)(double* dots, const double* point, double point_norm, ConstView others,
                            const double* other_norms);
};

SWARMFIT_KERNEL_TABLE(RowKernels, rows)

}  // namespace swarmfit::simd
