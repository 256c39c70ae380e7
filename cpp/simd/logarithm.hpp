// -log10 of positive, finite numbers.
#pragma once

#include "simd/polynomial.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

inline constexpr double kLog10E = 0.434294481903251827651, kLog10Of2 = 0.301029995663981195214;

#ifdef __AVX512F__
// For k from 16 to 31: 16 / k as it rounds, and the exact log10 of that.
struct alignas(64) Reciprocals {
  double values[16], logs[16];

  constexpr Reciprocals() : values(), logs() {
    for (int k = 0; k < 16; ++k) {
      values[k] = 16.0 / (16 + k);
      const long double z = (values[k] - 1.0L) / (values[k] + 1.0L);
      long double sum = 0, power = z;
      for (int n = 1; n < 45; n += 2, power *= z * z) sum += power / n;
      logs[k] = 2 * sum * 0.434294481903251827651L;
    }
  }
};

// x = 2^e m with m from 0.97 to 1.94, so that nothing cancels near 1. The table brings m within
// 1/32 of 1, where ten terms of the series suffice.
SWARMFIT_INLINE Vec<double> minus_log10(Vec<double> x) {
  using V = Vec<double>;
  // Adding this leaves the nearest sixteenth in the low bits.
  constexpr double kRounder = 3.0 * (1ull << 47);
  static constexpr Reciprocals kTable;
  const V e = _mm512_maskz_getexp_pd(0xff, x * 1.03), m = _mm512_maskz_scalef_pd(0xff, x, -e);
  const auto look_up = [&](const double* table) SWARMFIT_INLINE_LAMBDA {
    return _mm512_permutex2var_pd(_mm512_load_pd(table), _mm512_castpd_si512(m + kRounder),
                                  _mm512_load_pd(table + 8));
  };
  const V r = xsimd::fnma(m, V(look_up(kTable.values)), V(1.0));
  // Two chains, in the square of r, have half the latency of one.
  V odd = kLog10E / 9, even = kLog10E / 10;
  unroll<4>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    odd = xsimd::fma(odd, r * r, V(kLog10E / (7 - 2 * k)));
    even = xsimd::fma(even, r * r, V(kLog10E / (8 - 2 * k)));
  });
  const V series = xsimd::fma(even, r, odd);
  return xsimd::fma(series, r, xsimd::fnma(e, V(kLog10Of2), V(look_up(kTable.logs))));
}
#else
// Of s^(2k + 1), in log10((1 + s) / (1 - s)).
constexpr double log10_coefficient(int k) { return 2 * kLog10E / (2 * k + 1); }

// x = 2^e m with m from 0.71 to 1.41, so that nothing cancels near 1 and ten terms suffice.
SWARMFIT_INLINE Vec<double> minus_log10(Vec<double> x) {
  using V = Vec<double>;
  using Bits = std::uint64_t;
  constexpr Bits kOne = 0x3ff0000000000000, kLeastM = 0x3fe6a09e667f3bcd;
  constexpr Bits kMantissa = (Bits(1) << 52) - 1, kTwoTo52 = 0x4330000000000000;
  // Below the normal range the bits hold no exponent.
  const auto tiny = x < 0x1p-1000;
  const auto bits =
      xsimd::bitwise_cast<Bits>(xsimd::select(tiny, x * 0x1p64, x)) + (kOne - kLeastM);
  const V m = xsimd::bitwise_cast<double>((bits & kMantissa) + kLeastM);
  const V e = xsimd::bitwise_cast<double>((bits >> 52) | kTwoTo52) -
              xsimd::select(tiny, V(0x1p52 + 1023 + 64), V(0x1p52 + 1023));
  const V s = (1.0 - m) / (1.0 + m);
  return xsimd::fnma(e, V(kLog10Of2), s * polynomial<log10_coefficient, 0, 10, double>(s * s));
}
#endif

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
