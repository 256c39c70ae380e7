// exp for arguments that are never positive, which needs no overflow handling.
#pragma once

#include "simd/vector.hpp"

namespace swarmfit::simd::SWARMFIT_LEVEL {

// Taylor's coefficient of f^k in 2^f.
constexpr double exp2_coefficient(int k) {
  return k == 0 ? 1 : exp2_coefficient(k - 1) * 0.693147180559945309417 / k;
}

// 2^x for x <= 0, within two units in the last place. Results below the normal range, and NaN
// arguments, give 0.
template <class T>
SWARMFIT_INLINE Vec<T> exp2_nonpositive(Vec<T> x) {
  constexpr bool kDouble = sizeof(T) == 8;
  constexpr int kDegree = kDouble ? 12 : 6;
  constexpr int kMantissaBits = kDouble ? 52 : 23;
  constexpr T kLeast = kDouble ? -1021 : -125;
  // Adding this rounds to a whole number and leaves it in the low bits.
  constexpr T kRounder = T(3) * (1ull << (kMantissaBits - 1));
  using Bits = std::conditional_t<kDouble, std::uint64_t, std::uint32_t>;

  const Vec<T> rounded = x + kRounder;
  const Vec<T> fraction = x - (rounded - kRounder);
  Vec<T> power = T(exp2_coefficient(kDegree));
  unroll<kDegree>([&](auto k) SWARMFIT_INLINE_LAMBDA {
    constexpr T kCoefficient = exp2_coefficient(kDegree - 1 - k);
    power = xsimd::fma(power, fraction, Vec<T>(kCoefficient));
  });
  const auto bits =
      xsimd::bitwise_cast<Bits>(power) + (xsimd::bitwise_cast<Bits>(rounded) << kMantissaBits);
  return xsimd::select(x >= kLeast, xsimd::bitwise_cast<T>(bits), Vec<T>(T(0)));
}

inline constexpr double kLog2E = 1.442695040888963407360;

}  // namespace swarmfit::simd::SWARMFIT_LEVEL
