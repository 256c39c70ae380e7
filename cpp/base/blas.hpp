#pragma once

namespace swarmfit {

// SciPy's BLAS and LAPACK, as function pointers: column-major, with 32-bit integers.
struct Blas {
  void (*dgemm)(const char*, const char*, const int*, const int*, const int*, const double*,
                const double*, const int*, const double*, const int*, const double*, double*,
                const int*) = nullptr;
  void (*dsyrk)(const char*, const char*, const int*, const int*, const double*, const double*,
                const int*, const double*, double*, const int*) = nullptr;
  void (*dpstrf)(const char*, const int*, double*, const int*, int*, int*, const double*, double*,
                 int*) = nullptr;
};

// Filled in by the bindings before the first model runs.
inline Blas blas;

}  // namespace swarmfit
