// Matrix products with no packing and no set-up, for sizes where a BLAS call costs too much.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// out = scale * left * right, added to `out` if `accumulate`.
template <class T>
struct Product {
  View<T> out;
  View<const T> left;
  View<const T> right;
  bool transpose_left = false;
  T scale = 1;
  bool accumulate = false;
};

struct ProductKernels {
  // The columns of doubles that fill a register tile.
  Index strip;
  void (*multiply)(const Product<double>&);
  void (*multiply_float)(const Product<float>&);
  // out[i][j] = left[i] . right[j]
  void (*dot_rows)(MatrixView out, ConstView left, ConstView right);
  // out[i][j] = (left[i] - center) . right[j]
  void (*dot_centered_rows)(MatrixView out, ConstView left, const double* center, ConstView right);
};

SWARMFIT_KERNEL_TABLE(ProductKernels, product)

}  // namespace swarmfit::simd
