#pragma once

#include "simd/rows.hpp"

namespace swarmfit {

inline double dot(const double* a, const double* b, Index size) {
  return simd::rows().dot_about(a, size, 0, b);
}

inline void add_scaled(double* target, double factor, const double* source, Index size) {
  simd::rows().add_scaled(target, source, size, factor, target);
}

}  // namespace swarmfit
