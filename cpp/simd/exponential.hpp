// exp for arguments that are never positive, which needs no overflow handling.
#pragma once

#include "simd/polynomial.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

// Taylor's coefficient of f^k in 2^f.
constexpr double exp2_coefficient(int k) {
  return k == 0 ? 1 : exp2_coefficient(k - 1) * 0.693147180559945309417 / k;
}

template <class T, int Degree>
SWARMFIT_INLINE Vec<T> exp2_taylor(Vec<T> x) {
  // The 1 comes last, so that only one rounding is of its size.
  return xsimd::fma(polynomial<exp2_coefficient, 1, Degree, T>(x), x, Vec<T>(T(1)));
}

// 2^(k / 16) for k below 16.
template <class T>
struct alignas(64) Sixteenths {
  T values[16];

  constexpr Sixteenths() : values() {
    long double power = 1;
    for (int k = 0; k < 16; ++k, power *= 1.044273782427413840321966L) values[k] = power;
  }
};

// 2^x for x <= 0, within two units in the last place. Results below the normal range, and NaN
// arguments, give 0.
template <class T>
SWARMFIT_INLINE Vec<T> exp2_nonpositive(Vec<T> x) {
  constexpr bool kDouble = sizeof(T) == 8;
  constexpr int kMantissaBits = kDouble ? 52 : 23;
  constexpr T kLeast = kDouble ? -1021 : -125;
  // Adding this rounds to a whole number and leaves it in the low bits.
  constexpr T kRounder = T(3) * (1ull << (kMantissaBits - 1));
#ifdef __AVX512F__
  // A table of sixteenths fits in registers here, and halves the polynomial.
  static constexpr Sixteenths<T> kTable;
  const Vec<T> rounded = x + kRounder / 16, nearest = rounded - kRounder / 16;
  const Vec<T> power = exp2_taylor<T, kDouble ? 7 : 3>(x - nearest);
  if constexpr (kDouble) {
    const Vec<T> entry =
        _mm512_permutex2var_pd(_mm512_load_pd(kTable.values), _mm512_castpd_si512(rounded),
                               _mm512_load_pd(kTable.values + 8));
    return _mm512_maskz_scalef_pd(x >= kLeast, power * entry, nearest);
  } else {
    const Vec<T> entry = _mm512_maskz_permutexvar_ps(0xffff, _mm512_castps_si512(rounded),
                                                     _mm512_load_ps(kTable.values));
    return _mm512_maskz_scalef_ps(x >= kLeast, power * entry, nearest);
  }
#else
  using Bits = std::conditional_t<kDouble, std::uint64_t, std::uint32_t>;
  const Vec<T> rounded = x + kRounder;
  const Vec<T> power = exp2_taylor<T, kDouble ? 12 : 6>(x - (rounded - kRounder));
  const auto bits =
      xsimd::bitwise_cast<Bits>(power) + (xsimd::bitwise_cast<Bits>(rounded) << kMantissaBits);
  return xsimd::select(x >= kLeast, xsimd::bitwise_cast<T>(bits), Vec<T>(T(0)));
#endif
}

inline constexpr double kLog2E = 1.442695040888963407360;

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
