#pragma once

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

// The sum of Coefficient(First + k) x^k for k below Count, by Estrin's scheme. In Horner's, each
// step waits for the one before, which leaves most of the processor idle.
template <auto Coefficient, int First, int Count, class T>
SWARMFIT_INLINE Vec<T> polynomial(Vec<T> x) {
  if constexpr (Count == 1) {
    constexpr T kValue = Coefficient(First);
    return kValue;
  } else {
    constexpr int kSquarings = 31 - __builtin_clz(Count - 1), kLow = 1 << kSquarings;
    Vec<T> power = x;
    unroll<kSquarings>([&](auto) SWARMFIT_INLINE_LAMBDA { power *= power; });
    return xsimd::fma(polynomial<Coefficient, First + kLow, Count - kLow, T>(x), power,
                      polynomial<Coefficient, First, kLow, T>(x));
  }
}

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
