// The inner loops of Householder's reduction to tridiagonal form, and of solving with that form.
#pragma once

#include "base/view.hpp"
#include "simd/dispatch.hpp"

namespace swarmfit::simd {

// A symmetric matrix is held as its upper triangle of square blocks of this size, which every
// level's vector width divides. The blocks on the diagonal are whole.
inline constexpr Index kSymmetricBlock = 8;

struct TridiagonalKernels {
  // square -= v'w + w'v and then out = u * square, in one pass over the memory. The square is made
  // of whole blocks.
  void (*update_and_multiply)(MatrixView square, const double* v, const double* w, const double* u,
                              double* out);
  // out[i] = (right[i] - beside[i] * out[i - 1]) * scale[i], and the sum of each column's squares.
  void (*forward_solve)(const double* beside, const double* scale, ConstView right, MatrixView out,
                        double* squares);
};

SWARMFIT_KERNEL_TABLE(TridiagonalKernels, tridiagonal)

}  // namespace swarmfit::simd
